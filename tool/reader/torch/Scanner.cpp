// Sorts lines into records, payload lines and other output.

#include "reader/torch/Scanner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace tasktrail::torch {

void Scanner::feed(StringRef Bytes) {
  for (size_t End; (End = Bytes.find('\n')) != StringRef::npos;) {
    if (PartialLine.empty()) {
      scanLine(Bytes.take_front(End), /*Cut=*/false);
    } else {
      PartialLine += Bytes.take_front(End);
      scanLine(PartialLine, /*Cut=*/false);
      PartialLine.clear();
    }
    Bytes = Bytes.drop_front(End + 1);
    Bytes = Bytes.drop_front(scanPlainPayload(Bytes));
  }
  PartialLine += Bytes;
}

static bool mayEndInRecord(StringRef Line) {
  constexpr size_t ShortestRecord = 32;
  return Line.size() >= ShortestRecord && Line.rtrim('\r').ends_with("}");
}

/// Most of a log is short payload lines with no prefix, so they have a loop of
/// their own. Returns how many bytes it took.
size_t Scanner::scanPlainPayload(StringRef Bytes) {
  if (!Latest || !Bytes.starts_with("\t"))
    return 0;
  size_t Done = 0;
  for (size_t End; Done != Bytes.size() && Bytes[Done] == '\t' &&
                   (End = Bytes.find('\n', Done)) != StringRef::npos &&
                   !mayEndInRecord(Bytes.slice(Done, End));
       Done = End + 1, ++LineNumber)
    if (Wanted == Payloads::Keep)
      Latest->append(Bytes.slice(Done + 1, End));
  LineEnd += Done;
  if (Done)
    Latest->Value.End = LineEnd;
  return Done;
}

inline void Scanner::Draft::append(StringRef PayloadLine) {
  if (!Suffix.empty())
    PayloadLine.consume_back(Suffix);
  Value.Payload += PayloadLine;
  Value.Payload += '\n';
}

void Scanner::finish() {
  if (!PartialLine.empty())
    scanLine(PartialLine, /*Cut=*/true);
  for (auto &[Rank, Unfinished] : Drafts)
    end(Unfinished);
}

/// Where a second log begins in the line, or 0. That happens when logs are
/// joined and the first has no final newline.
size_t Scanner::findSeam(StringRef Line) {
  constexpr std::string_view Opening = "] {\"";
  bool InPayload = Line.starts_with("\t");
  size_t From = InPayload ? 1 : std::string_view(Line).find(Opening);
  if (From == StringRef::npos || !mayEndInRecord(Line) ||
      std::string_view(Line).find(Opening, From + 1) == StringRef::npos)
    return 0;
  std::optional<LineHeader> Header = findHeader(Line.substr(From));
  if (!Header || !Header->Message.starts_with("{\""))
    return 0;
  StringRef Before = Line.take_front(From + Header->Prefix.size());
  if (Before.ends_with("]:"))
    Before = Before.take_front(Before.rfind("[rank"));
  Before.consume_back("\xef\xbb\xbf");
  if (!InPayload)
    return Before.size();
  if (!Latest || !IsWhole || Latest->Quotes)
    return 0;
  Extent Part = Latest->Value;
  Part.End = LineEnd + Before.size();
  Latest->Quotes = !IsWhole(Part);
  return Latest->Quotes ? 0 : Before.size();
}

void Scanner::scanLine(StringRef Line, bool Cut) {
  ++LineNumber;
  size_t Seam = findSeam(Line);
  if (Seam)
    sortLine(Line.take_front(Seam), /*Cut=*/true);
  sortLine(Line.drop_front(Seam), Cut);
}

void Scanner::sortLine(StringRef Line, bool Cut) {
  LineBegin = LineEnd;
  LineEnd += Line.size() + !Cut;
  // Files that were joined have a byte order mark at each seam.
  Line.consume_front("\xef\xbb\xbf");

  size_t Tab = Line.find('\t');
  if (Draft *Owner = Tab == StringRef::npos
                         ? nullptr
                         : ownerOfPayloadLine(Line.take_front(Tab))) {
    if (Wanted == Payloads::Keep)
      Owner->append(Line.drop_front(Tab + 1));
    Owner->Value.End = LineEnd;
    Owner->Value.Cut = Cut;
    return;
  }

  std::optional<LineHeader> Header = findHeader(Line);
  if (Header && Header->Message.starts_with("{\""))
    begin(*Header, Cut);
  else if (hasRecordBody(Line) || (Cut && isCutHeader(Line)))
    begin(LineHeader(), Cut);
}

Scanner::Draft *Scanner::ownerOfPayloadLine(StringRef Prefix) {
  if (Prefix.empty())
    return Latest;
  // A prefix may hold the time, so only its rank and its size are compared.
  auto Found = Drafts.find(rankOfPrefix(Prefix));
  if (Found == Drafts.end() || !Found->second.PrefixSize ||
      Found->second.PrefixSize != Prefix.rtrim(' ').size())
    return nullptr;
  return &Found->second;
}

/// Drops the spaces and colour codes at the end of a line.
static StringRef withoutPadding(StringRef Line) {
  for (Line = Line.rtrim(); Line.ends_with("m");) {
    StringRef Before = Line.drop_back().rtrim("0123456789;");
    if (!Before.consume_back("\x1b["))
      break;
    Line = Before.rtrim();
  }
  return Line;
}

void Scanner::begin(const LineHeader &Header, bool Cut) {
  std::optional<int> Rank =
      Header.Prefix.empty() ? std::nullopt : rankOfPrefix(Header.Prefix);
  Latest = &Drafts[Rank];
  end(*Latest);
  Latest->Open = true;
  Latest->Quotes = false;
  StringRef Json = withoutPadding(Header.Message);
  Latest->Suffix = Header.Message.drop_front(Json.size());
  Latest->PrefixSize = Header.Prefix.rtrim(' ').size();
  Entry &Next = Latest->Value;
  static_cast<Extent &>(Next) = {LineBegin, LineEnd, LineNumber, Rank};
  Next.Time = Header.Time;
  Next.Writer = Header.Writer;
  Next.Json.assign(Json.data(), Json.size());
  Next.Payload.clear();
  Next.Cut = Cut;
}

void Scanner::end(Draft &Done) {
  if (std::exchange(Done.Open, false))
    Deliver(Done.Value);
}

static void feedAll(Input &File, const Extent &Part, Scanner &Lines,
                    function_ref<void(size_t)> Progress) {
  // Small enough to stay in the cache between the read and the scan.
  char Block[64 << 10];
  for (uint64_t Offset = Part.Begin; Offset < Part.End;) {
    size_t Size = File.read(
        Offset, Block, std::min<uint64_t>(sizeof(Block), Part.End - Offset));
    if (!Size)
      break;
    Lines.feed({Block, Size});
    Offset += Size;
    Progress(Size);
  }
  Lines.finish();
}

static bool hasWholePayload(Input &File, const Extent &Part) {
  bool Whole = false;
  Scanner Lines(Part, Payloads::Keep, [&](Entry &Found) {
    StringRef Checksum =
        StringRef(Found.Json).split(R"("has_payload": ")").second;
    Whole |= verifyPayload(Found.Payload, Checksum.split('"').first);
  });
  feedAll(File, Part, Lines, [](size_t) {});
  return Whole;
}

void scan(Input &File, const Extent &Part, Payloads Wanted,
          std::function<void(Entry &)> Deliver,
          function_ref<void(size_t)> Progress) {
  Scanner Lines(Part, Wanted, std::move(Deliver));
  Lines.IsWhole = [&](const Extent &Of) { return hasWholePayload(File, Of); };
  feedAll(File, Part, Lines, Progress);
}

/// The size of the leading lines that have the checksum.
static std::optional<size_t> matchingLines(StringRef Text, StringRef Checksum) {
  MD5 Hash;
  for (size_t Done = 0, End = 0;; Done = End) {
    if (MD5(Hash).final().digest() == Checksum)
      return Done;
    if (Done == Text.size())
      return std::nullopt;
    End = std::min(Text.find('\n', Done + 1), Text.size());
    Hash.update(Text.slice(Done, End));
  }
}

bool verifyPayload(SmallString<0> &Payload, StringRef Checksum) {
  if (!Payload.empty())
    Payload.pop_back();
  MD5 Whole;
  Whole.update(Payload.str());
  if (Whole.final().digest() == Checksum)
    return true;

  // Later output may also start with a tab, and line ends may be mixed.
  std::string Plain(Payload);
  llvm::erase(Plain, '\r');
  if (std::optional<size_t> Size = matchingLines(Payload, Checksum)) {
    Payload.truncate(*Size);
    return true;
  }
  if (std::optional<size_t> Size = matchingLines(Plain, Checksum)) {
    Payload = StringRef(Plain).take_front(*Size);
    return true;
  }
  return false;
}

} // namespace tasktrail::torch
