// Gives each entry to a process.
//
// Records that intern a string, and those from before the process group
// existed, have no rank. They go with the other records of their writer.
//
// Logs that were joined may have the same writer, as runs in containers do. A
// process shows that it is new by naming PyTorch's version in its second
// record, or else by numbering its strings from 0 again. It may have logged
// events before that, so the seam is put at the widest step in time since the
// last record that cannot have been the new process's.

#include "reader/torch/Survey.h"
#include "reader/torch/Calendar.h"
#include "reader/torch/PythonJson.h"
#include "llvm/ADT/STLExtras.h"
#include <cstring>

using namespace llvm;

namespace tasktrail::torch {
namespace {

/// Each process numbers its strings from 0, once.
bool internsFirstString(StringRef Json) {
  return Json.starts_with("{\"str\":") &&
         Json.rtrim("\r }]").rsplit(',').second.trim() == "0";
}

bool namesVersion(StringRef Json) {
  return Json.starts_with(R"({"artifact": {"name": "torch_version")");
}

/// Whether a process may write this record before its first string.
bool mayOpenLog(StringRef Json) {
  if (Json.starts_with("{\"str\":") ||
      Json.take_front(32).contains("compilation_metrics"))
    return false;
  constexpr size_t EnvelopeSize = 160;
  StringRef Frame = Json.take_back(EnvelopeSize).split("\"frame_id\": ").second;
  return Frame.empty() || Frame.front() == '0' || Frame.front() == 'n';
}

/// A record with which another process may have begun.
struct Seam {
  uint64_t Begin = 0, Line = 0, Writer = 0;
  Stamp Time;
  /// The end of the process's record before it, and the time in between.
  uint64_t EndBefore = 0, StepNs = 0;
};

class Surveyor {
public:
  void add(Entry &Next);
  std::vector<SurveyedProcess> Processes;

private:
  struct Source {
    std::optional<size_t> Latest;
    std::map<uint64_t, size_t> ByWriter;
  };

  struct History {
    bool HasStrings = false;
    uint64_t Records = 0;
    Seam Last;
    std::optional<Seam> Widest;
  };

  Seam seamAt(const Entry &Next, size_t Index) const;
  size_t splitAt(size_t Index, Seam At, Source &From);
  size_t processOf(Entry &Next, Source &From);
  std::optional<int> rankOtherThan(std::optional<int> Known, Entry &Next);
  size_t addProcess();

  /// By the rank in the prefix.
  std::map<std::optional<int>, Source> Sources;
  std::map<int, size_t> ByRank;
  std::vector<History> Histories;
  PythonJsonParser Parser;
};

size_t Surveyor::addProcess() {
  Processes.emplace_back();
  Histories.emplace_back();
  return Processes.size() - 1;
}

/// Parses the record only if its text mentions another rank.
std::optional<int> Surveyor::rankOtherThan(std::optional<int> Known,
                                           Entry &Next) {
  constexpr char Key[] = "\"rank\":";
  for (const char *At = Next.Json.c_str(); (At = strstr(At, Key));) {
    At += strlen(Key);
    StringRef Rest = StringRef(Next.Json).drop_front(At - Next.Json.data());
    int Mentioned;
    if (Rest.ltrim(' ').consumeInteger(10, Mentioned) || Mentioned == Known)
      continue;
    Json Record;
    if (Parser.parse(Next.Json).get(Record))
      break;
    std::optional<uint64_t> Rank = field<uint64_t>(Record, "rank");
    if (Rank && *Rank <= INT32_MAX && int(*Rank) != Known)
      return int(*Rank);
    break;
  }
  return std::nullopt;
}

Seam Surveyor::seamAt(const Entry &Next, size_t Index) const {
  const std::vector<Extent> &Before = Processes[Index].Extents;
  uint64_t Then = Calendar().unixNs(Histories[Index].Last.Time);
  uint64_t Now = Calendar().unixNs(Next.Time);
  return {Next.Begin,
          Next.Line,
          Next.Writer,
          Next.Time,
          Before.empty() ? 0 : Before.back().End,
          std::max(Then, Now) - std::min(Then, Now)};
}

/// Gives a new process the records from the seam on.
size_t Surveyor::splitAt(size_t Index, Seam At, Source &From) {
  size_t Added = addProcess();
  SurveyedProcess &Old = Processes[Index], &New = Processes[Added];
  auto Moved = partition_point(
      Old.Extents, [&](const Extent &Part) { return Part.Begin < At.Begin; });
  if (Moved != Old.Extents.begin() && Moved[-1].End > At.Begin) {
    New.Extents.push_back({At.Begin, Moved[-1].End, At.Line, Moved[-1].Rank});
    Moved[-1].End = At.EndBefore;
  }
  New.Extents.insert(New.Extents.end(), Moved, Old.Extents.end());
  Old.Extents.erase(Moved, Old.Extents.end());
  New.Start = At.Time;
  New.Writer = At.Writer;
  // A later process may have threads at the same addresses.
  if (New.Writer == Old.Writer && New.Writer > HighestPid)
    for (auto &[Writer, Owner] : From.ByWriter)
      if (Owner == Index)
        Owner = Added;
  return Added;
}

size_t Surveyor::processOf(Entry &Next, Source &From) {
  auto Seen = From.ByWriter.find(Next.Writer);
  bool IsNewWriter = Seen == From.ByWriter.end();
  // A new address is another thread, until its strings or its rank say not.
  size_t Index = !IsNewWriter                              ? Seen->second
                 : From.Latest && Next.Writer > HighestPid ? *From.Latest
                                                           : addProcess();
  const History Past = Histories[Index];
  if (namesVersion(Next.Json) && Past.Records > 1) {
    Index = splitAt(Index, Past.Last, From);
    Histories[Index].Last = Past.Last;
  } else if (internsFirstString(Next.Json)) {
    if (Past.HasStrings || (IsNewWriter && Processes[Index].Rank)) {
      Seam At = seamAt(Next, Index);
      if (Past.Widest && Past.Widest->Writer == Next.Writer &&
          Past.Widest->StepNs > At.StepNs)
        At = *Past.Widest;
      Index = splitAt(Index, At, From);
    }
    Histories[Index].HasStrings = true;
  }
  std::optional<int> Rank = rankOtherThan(Processes[Index].Rank, Next);
  if (!Rank)
    return Index;
  if (Processes[Index].Rank) {
    auto Known = ByRank.find(*Rank);
    Index = Known == ByRank.end() ? addProcess() : Known->second;
  }
  Processes[Index].Rank = Rank;
  return ByRank[*Rank] = Index;
}

void Surveyor::add(Entry &Next) {
  Source &From = Sources[Next.Rank];
  bool Readable = !Next.Json.empty();
  size_t Index =
      !Readable && From.Latest ? *From.Latest : processOf(Next, From);
  SurveyedProcess &Owner = Processes[Index];
  if (Readable && !Owner.Start) {
    Owner.Start = Next.Time;
    Owner.Writer = Next.Writer;
  }
  if (Readable) {
    History &Past = Histories[Index];
    Past.Last = seamAt(Next, Index);
    if (!Past.Records++ || !mayOpenLog(Next.Json))
      Past.Widest.reset();
    else if (!Past.Widest || Past.Last.StepNs >= Past.Widest->StepNs)
      Past.Widest = Past.Last;
  }
  // Extents grow over other output, but not over whole records of others, which
  // would then be scanned once for each rank.
  constexpr uint64_t LongestGap = 1024;
  Extent *Last = Owner.Extents.empty() ? nullptr : &Owner.Extents.back();
  if (From.Latest == Index && Last && Last->Rank == Next.Rank &&
      Next.Begin - Last->End <= LongestGap)
    Last->End = Next.End;
  else
    Owner.Extents.push_back(Next);
  From.Latest = From.ByWriter[Next.Writer] = Index;
}

} // namespace

std::vector<SurveyedProcess> survey(Input &File,
                                    function_ref<void(size_t)> Progress) {
  Surveyor Found;
  Extent Whole;
  Whole.End = File.size();
  scan(
      File, Whole, Payloads::Skip, [&](Entry &Next) { Found.add(Next); },
      Progress);
  for (SurveyedProcess &Process : Found.Processes) {
    // A launcher's prefix may be a local rank, so it counts for less.
    if (!Process.Rank)
      Process.Rank = rankOfFileName(File.name());
    if (!Process.Rank && !Process.Extents.empty())
      Process.Rank = Process.Extents.front().Rank;
  }
  return std::move(Found.Processes);
}

} // namespace tasktrail::torch
