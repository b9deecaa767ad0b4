// Constant-initialized, as hooks may run before any constructor.

#include "base/Settings.h"

namespace tasktrail::rt {

ProcessState Process;

} // namespace tasktrail::rt
