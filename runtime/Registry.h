// Logs adds and removes, in one order for all threads.

#ifndef TASKTRAIL_RUNTIME_REGISTRY_H
#define TASKTRAIL_RUNTIME_REGISTRY_H

namespace tasktrail::rt {

// These need the Lock.

void sealRegistry();
void forgetParentRegistry();

} // namespace tasktrail::rt

#endif
