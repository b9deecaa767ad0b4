// The gate has a page to itself, which the kernel can wipe in a forked child.

#include "base/Gate.h"

namespace tasktrail::rt {

GatePage Gate;
__thread ThreadState ThisThread;

} // namespace tasktrail::rt
