// A span adds its run time to its thread's bins. Bins double in width as the
// spans reach further, so their number does not depend on the log.

#include "report/sections/Shading.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tasktrail::report {

constexpr uint64_t MostBins = 1024;
/// Further threads share one lane, as thread 0 of the first process.
constexpr size_t MostLanes = 128;

Shading::Shading(const Store &Spans)
    : Digest(2), Summaries(Spans.Into, "shading", {"process job shading", 2}),
      Size(Spans.indexOf("size")), Start(Spans.indexOf("start")),
      Length(Spans.indexOf("length")), Busy(Spans.indexOf("busy")),
      Process(Spans.indexOf("process")),
      ProcessName(Spans.indexOf("process_name")),
      Thread(Spans.indexOf("thread")) {}

Shading::Lane &Shading::laneOf(ArrayRef<Field> Fields) {
  std::pair Key(Fields[Process].Number, Fields[Thread].Number);
  if (Seen.Lanes.size() >= MostLanes && !Seen.Lanes.count(Key))
    return Seen.Lanes[{}];
  auto [Found, IsNew] = Seen.Lanes.try_emplace(Key);
  if (IsNew)
    Found->second.ProcessName = Summaries.Into.textOf(Fields[ProcessName]);
  return Found->second;
}

void Shading::widenBins() {
  ++Seen.BinShift;
  for (Lane &Each : make_second_range(Seen.Lanes))
    for (auto [Bin, BusyNs] :
         std::exchange(Each.Bins, DenseMap<int64_t, uint64_t>()))
      Each.Bins[Bin >> 1] += BusyNs;
}

void Shading::add(std::string_view, ArrayRef<Field> Fields) {
  // The page always draws the longest classes, if they are few. They must not
  // shade too, or an idle worker's one long slice would make its lane busy.
  if (std::exchange(Seen.SizeClass, Fields[Size].Number) !=
          Fields[Size].Number &&
      Seen.Spans <= SmallScope)
    Seen.Lanes.clear();
  ++Seen.Spans;

  int64_t From = Fields[Start].Number, To = 0;
  if (Fields[Busy].Number <= 0 || Fields[Length].Number <= 0 ||
      AddOverflow(From, Fields[Length].Number, To))
    return;
  Seen.FirstNs = std::min(Seen.FirstNs, From);
  Seen.LastNs = std::max(Seen.LastNs, To);
  while ((uint64_t(Seen.LastNs) - Seen.FirstNs) >> Seen.BinShift > MostBins)
    widenBins();
  double Share = double(Fields[Busy].Number) / double(Fields[Length].Number);
  uint64_t Width = uint64_t(1) << Seen.BinShift;
  for (Lane &On = laneOf(Fields); From < To;) {
    uint64_t Part = std::min<uint64_t>(To - From, Width - (From & (Width - 1)));
    On.Bins[From >> Seen.BinShift] += uint64_t(double(Part) * Share);
    From += int64_t(Part);
  }
}

void Shading::summarize(std::string_view Scope) {
  Value::List Lanes;
  for (const auto &[Key, Each] : Seen.Lanes) {
    Value::List Bins;
    for (auto [Bin, BusyNs] :
         std::map<int64_t, uint64_t>(Each.Bins.begin(), Each.Bins.end()))
      Bins.emplace_back(Value::List{
          uint64_t(Bin) << Seen.BinShift,
          std::min<uint64_t>(100, (100 * BusyNs) >> Seen.BinShift)});
    Lanes.emplace_back(Value::Map{{"process", Key.first},
                                  {"process_name", Each.ProcessName},
                                  {"thread", Key.second},
                                  {"busy", std::move(Bins)}});
  }
  Value Summary = Value::Map{{"bin", uint64_t(1) << Seen.BinShift},
                             {"lanes", std::move(Lanes)}};
  Summaries.addPacked(Row().reset(Scope).add(Summary));
  Seen = {};
}

} // namespace tasktrail::report
