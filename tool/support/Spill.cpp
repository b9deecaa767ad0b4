// The parts of the spilling containers that do not depend on an item's type.

#include "support/Spill.h"
#include "llvm/Support/Endian.h"

using namespace tasktrail;

SpillBuffer::Page &SpillBuffer::turnTo(uint64_t Number) {
  size_t Slot = Number % Slots;
  if (Slot >= Cache.size())
    Cache.resize(Slot + 1);
  Page &Cached = Cache[Slot];
  Latest = &Cached;
  if (Cached.Number == Number && !Cached.Bytes.empty())
    return Cached;
  if (Cached.Dirty)
    File.write(Cached.Number * PageSize, Cached.Bytes.data(), PageSize);
  Cached.Number = Number;
  Cached.Dirty = false;
  Cached.Bytes.assign(PageSize, 0);
  if (Number * PageSize < End)
    File.read(Number * PageSize, Cached.Bytes.data(), PageSize);
  return Cached;
}

void SpillBuffer::write(uint64_t Offset, const void *From, size_t Size) {
  for (const char *Next = static_cast<const char *>(From); Size;) {
    size_t Within = Offset % PageSize, Part = std::min(Size, PageSize - Within);
    Page &To = page(Offset / PageSize);
    std::memcpy(&To.Bytes[Within], Next, Part);
    To.Dirty = true;
    Next += Part;
    Offset += Part;
    Size -= Part;
    End = std::max(End, Offset);
  }
}

void SpillBuffer::read(uint64_t Offset, void *Into, size_t Size) {
  for (char *Next = static_cast<char *>(Into); Size;) {
    size_t Within = Offset % PageSize, Part = std::min(Size, PageSize - Within);
    std::memcpy(Next, &page(Offset / PageSize).Bytes[Within], Part);
    Next += Part;
    Offset += Part;
    Size -= Part;
  }
}

void SpillBuffer::clear() {
  for (Page &Each : Cache) {
    Each.Bytes.clear();
    Each.Dirty = false;
  }
  Latest = nullptr;
  File = TempFile();
  End = 0;
}

uint64_t SpillBuffer::addText(std::string_view Text) {
  uint64_t Offset = End;
  uint32_t Size = Text.size();
  if (size_t Within = End % PageSize;
      Within + sizeof(Size) + Size <= PageSize) {
    Page &To = page(End / PageSize);
    To.Dirty = true;
    End += sizeof(Size) + Size;
    std::memcpy(&To.Bytes[Within], &Size, sizeof(Size));
    Text.copy(To.Bytes.data() + Within + sizeof(Size), Size);
    return Offset;
  }
  write(End, &Size, sizeof(Size));
  write(End, Text.data(), Size);
  return Offset;
}

uint64_t SpillBuffer::text(uint64_t Offset, std::string &Into) {
  uint32_t Size = 0;
  size_t Within = Offset % PageSize + sizeof(Size);
  const char *Bytes = page(Offset / PageSize).Bytes.data();
  if (Within <= PageSize)
    std::memcpy(&Size, Bytes + Within - sizeof(Size), sizeof(Size));
  else
    read(Offset, &Size, sizeof(Size));
  if (Into.size() != Size)
    Into.resize(Size);
  if (Within + Size <= PageSize)
    std::memcpy(Into.data(), Bytes + Within, Size);
  else
    read(Offset + sizeof(Size), Into.data(), Size);
  return Offset + sizeof(Size) + Size;
}

/// Larger reads and writes are no faster.
constexpr size_t BlockSize = size_t(64) << 10;

void SortedRuns::flush() {
  File.write(Written, Unwritten.data(), Unwritten.size());
  Written += Unwritten.size();
  Unwritten.clear();
}

void SortedRuns::write(const void *From, size_t Size) {
  if (Unwritten.size() + Size > BlockSize)
    flush();
  if (Size <= BlockSize) {
    Unwritten.append(static_cast<const char *>(From), Size);
    return;
  }
  File.write(Written, From, Size);
  Written += Size;
}

void SortedRuns::endRun() {
  flush();
  uint64_t Start = Runs.empty() ? 0 : Runs.back().End;
  Runs.push_back({Start, Written, Start, {}});
}

const char *SortedRuns::take(size_t Index, size_t Size, size_t Budget) {
  Run &From = Runs[Index];
  if (From.Next + Size > From.BufferStart + From.Buffer.size()) {
    size_t Share = std::min(Budget / Runs.size(), BlockSize);
    From.Buffer.resize(
        std::max<uint64_t>(Size, std::min(Share, From.End - From.Next)));
    From.BufferStart = From.Next;
    File.read(From.Next, From.Buffer.data(), From.Buffer.size());
  }
  From.Next += Size;
  return From.Buffer.data() + (From.Next - Size - From.BufferStart);
}

void RecordSorter::add(std::string_view Key, std::string_view Value) {
  size_t Needed = Bytes.size() + Key.size() + Value.size();
  if (!Entries.empty() && Needed + Entries.size() * sizeof(Entry) > Budget)
    writeRun();
  // One step to the full size, since doubling would overshoot the budget.
  if (Needed > BlockSize && Bytes.capacity() < Budget)
    Bytes.reserve(Budget);
  Entries.push_back(
      {0, Bytes.size(), {uint32_t(Key.size()), uint32_t(Value.size())}});
  Bytes.append(Key).append(Value);
  ++Count;
}

RecordSorter::Record RecordSorter::recordOf(const Entry &At) const {
  const char *Start = Bytes.data() + At.Offset;
  return {{Start, At.Size.Key}, {Start + At.Size.Key, At.Size.Value}};
}

void RecordSorter::sortEntries() {
  if (Entries.empty())
    return;
  std::string_view Common = recordOf(Entries.front()).Key;
  for (const Entry &Each : Entries)
    while (recordOf(Each).Key.substr(0, Common.size()) != Common)
      Common.remove_suffix(1);
  // Keys often start alike, so a prefix is taken from where they first differ.
  for (Entry &Each : Entries) {
    char Prefix[sizeof(uint64_t)] = {};
    recordOf(Each).Key.copy(Prefix, sizeof(Prefix), Common.size());
    Each.Prefix = llvm::support::endian::read64be(Prefix);
  }
  auto Before = [this](const Entry &A, const Entry &B) {
    if (A.Prefix != B.Prefix)
      return A.Prefix < B.Prefix;
    if (int Order = recordOf(A).Key.compare(recordOf(B).Key))
      return Order < 0;
    // An empty record has the offset of the one that was added after it.
    return std::pair(A.Offset, A.Size.Value) <
           std::pair(B.Offset, B.Size.Value);
  };
  if (!std::is_sorted(Entries.begin(), Entries.end(), Before))
    std::sort(Entries.begin(), Entries.end(), Before);
}

void RecordSorter::writeRun() {
  sortEntries();
  for (const Entry &Each : Entries) {
    Runs.write(&Each.Size, sizeof(Sizes));
    Runs.write(Bytes.data() + Each.Offset,
               size_t(Each.Size.Key) + Each.Size.Value);
  }
  Runs.endRun();
  Entries.clear();
  Bytes.clear();
}

RecordSorter::Record RecordSorter::load(size_t Run) {
  Sizes Size;
  std::memcpy(&Size, Runs.take(Run, sizeof(Size), Budget), sizeof(Size));
  const char *Start = Runs.take(Run, size_t(Size.Key) + Size.Value, Budget);
  return {{Start, Size.Key}, {Start + Size.Key, Size.Value}};
}

void RecordSorter::startReading() {
  if (!Runs.count())
    return sortEntries();
  writeRun();
  Entries = std::vector<Entry>();
  Bytes.shrink_to_fit();
}

const RecordSorter::Record *RecordSorter::next() {
  if (!std::exchange(Reading, true))
    startReading();
  if (Runs.count())
    return Merge.next(
        Runs, [this](size_t Run) { return load(Run); },
        [](const Record &A, const Record &B) { return A.Key < B.Key; });
  if (Taken == Entries.size())
    return nullptr;
  Current = recordOf(Entries[Taken++]);
  return &Current;
}
