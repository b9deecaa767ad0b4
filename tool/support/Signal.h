// A signal as people read it.

#ifndef TASKTRAIL_SUPPORT_SIGNAL_H
#define TASKTRAIL_SUPPORT_SIGNAL_H

#include <cstring>
#include <string>

namespace tasktrail {

/// As in "signal 9 (Killed)".
inline std::string displaySignal(int Signal) {
  return "signal " + std::to_string(Signal) + " (" + strsignal(Signal) + ")";
}

} // namespace tasktrail

#endif
