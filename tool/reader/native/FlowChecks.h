// Turns what the runtime noticed of the program's control flow into problems,
// each with its place and with what would mend it.

#ifndef TASKTRAIL_READER_NATIVE_FLOWCHECKS_H
#define TASKTRAIL_READER_NATIVE_FLOWCHECKS_H

#include "reader/native/Catalog.h"
#include "reader/native/Decoder.h"
#include <map>

namespace tasktrail::native {

/// As "file:line".
std::string placeOf(const records::Site &At);

class FlowChecks {
public:
  void add(const stored::StackSwitch &Read) {
    ++Switches[{Read.Site, Read.Stage}].Count;
  }
  void add(const stored::UnseenJump &Read) {
    Tally &Of = Jumps[{Read.Site, Read.Stage}];
    ++Of.Count;
    Of.Ticks += Read.Gap;
  }
  void report(ChunkFile &File, Catalog &Names) const;

private:
  struct Tally {
    uint64_t Count = 0, Ticks = 0;
  };
  /// By site and stage.
  std::map<std::pair<uint32_t, uint32_t>, Tally> Switches, Jumps;
};

} // namespace tasktrail::native

#endif
