// Matches each "E" event with the latest "B" of its name.

#include "reader/torch/Phases.h"
#include "reader/torch/Calendar.h"
#include "support/Excess.h"
#include <cmath>

namespace tasktrail::torch {

/// An event may be logged long after its time, as when a cache replays it, so
/// its own time is used. The two clocks differ by whole quarters of an hour.
uint64_t Phases::timeOf(Json Event, const records::Event &Logged) {
  std::optional<double> EventUs = field<double>(Event, "ts");
  if (!EventUs)
    return Logged.TimeNs;
  constexpr double QuarterUs = 15 * 60e6;
  double StartUs = double(Logged.Proc->StartUnixNs) / 1e3;
  if (!ZoneOffsetUs) {
    double ApartUs = StartUs + double(Logged.TimeNs) / 1e3 - *EventUs;
    ZoneOffsetUs = std::round(ApartUs / QuarterUs) * QuarterUs;
  }
  return nanosecondsOf((*EventUs + *ZoneOffsetUs - StartUs) / 1e6);
}

void Phases::deliver(Phase Ended, std::string_view Name, uint64_t EndNs) {
  Ended.Name = Name;
  Ended.WallNs = excess(EndNs, Ended.TimeNs);
  Deliver(Ended);
}

void Phases::add(Json Event, const records::Event &Logged) {
  if (!Deliver)
    return;
  std::string_view Type = textField(Event, "ph");
  std::string_view Name = textField(Event, "name");
  Phase Now{Logged, {}, Logged.Thread};
  Now.TimeNs = timeOf(Event, Logged);
  if (Type == "B") {
    Open[{Now.Thread, std::string(Name)}].push_back(Now);
  } else if (Type == "E") {
    std::vector<Phase> &Begun = Open[{Now.Thread, std::string(Name)}];
    if (Begun.empty())
      return;
    deliver(Begun.back(), Name, Now.TimeNs);
    Begun.pop_back();
  } else if (Type == "X" || Type == "i" || Type == "I") {
    double Microseconds = field<double>(Event, "dur").value_or(0);
    deliver(Now, Name, Now.TimeNs + nanosecondsOf(Microseconds / 1e6));
  }
}

void Phases::finish(uint64_t EndNs) {
  for (const auto &[Key, Begun] : Open)
    for (const Phase &Unended : Begun)
      deliver(Unended, Key.second, EndNs);
}

} // namespace tasktrail::torch
