// Gives each entry to a process.
//
// Records that intern a string, and those from before the process group
// existed, have no rank. They go with the other records of their writer.

#include "reader/torch/Survey.h"
#include "reader/torch/PythonJson.h"
#include <cstring>

using namespace llvm;

namespace tasktrail::torch {
namespace {

/// Each process numbers its strings from 0, once.
bool internsFirstString(StringRef Json) {
  return Json.starts_with("{\"str\":") &&
         Json.rtrim("\r }]").rsplit(',').second.trim() == "0";
}

class Surveyor {
public:
  void add(Entry &Next);
  std::vector<SurveyedProcess> Processes;

private:
  struct Source {
    std::optional<size_t> Latest;
    std::map<uint64_t, size_t> ByWriter;
  };

  size_t processOf(Entry &Next, Source &From);
  std::optional<int> rankOtherThan(std::optional<int> Known, Entry &Next);
  size_t addProcess();

  /// By the rank in the prefix.
  std::map<std::optional<int>, Source> Sources;
  std::map<int, size_t> ByRank;
  std::vector<bool> HasStrings;
  PythonJsonParser Parser;
};

size_t Surveyor::addProcess() {
  Processes.emplace_back();
  HasStrings.push_back(false);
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

size_t Surveyor::processOf(Entry &Next, Source &From) {
  auto Seen = From.ByWriter.find(Next.Writer);
  bool IsNewWriter = Seen == From.ByWriter.end();
  // A new writer is another thread, until its strings or its rank say not.
  size_t Index = !IsNewWriter  ? Seen->second
                 : From.Latest ? *From.Latest
                               : addProcess();
  if (internsFirstString(Next.Json)) {
    if (HasStrings[Index] || (IsNewWriter && Processes[Index].Rank))
      Index = addProcess();
    HasStrings[Index] = true;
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
  // Extents grow over other output, but not over whole records of others, which
  // would then be scanned once for each rank.
  constexpr uint64_t LongestGap = 1024;
  Extent *Last = Owner.Extents.empty() ? nullptr : &Owner.Extents.back();
  if (From.Latest == Index && Last->Rank == Next.Rank &&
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
