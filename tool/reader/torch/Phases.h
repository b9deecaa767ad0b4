// Pairs the Chrome events of a TORCH_TRACE log into phases.

#ifndef TASKTRAIL_READER_TORCH_PHASES_H
#define TASKTRAIL_READER_TORCH_PHASES_H

#include "reader/Sink.h"
#include "reader/torch/PythonJson.h"
#include "reader/torch/Records.h"

namespace tasktrail::torch {

class Phases {
public:
  explicit Phases(const Sink &Into) : Deliver(Into.channel<Phase>()) {}

  /// Takes an event, and the record whose payload it is.
  void add(Json Event, const records::Event &Logged);
  /// Ends the phases that are still open.
  void finish(uint64_t EndNs);

private:
  uint64_t timeOf(Json Event, const records::Event &Logged);
  void deliver(Phase Ended, std::string_view Name, uint64_t EndNs);

  Channel<Phase> Deliver;
  /// By thread and name, innermost last.
  std::map<std::pair<uint32_t, std::string>, std::vector<Phase>> Open;
  /// From the events' Unix time to the log's local time.
  std::optional<double> ZoneOffsetUs;
};

} // namespace tasktrail::torch

#endif
