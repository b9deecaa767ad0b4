// Invariants. Only the checked build, which the tests run, looks at them: the
// shipped runtime never stops a program.

#ifndef TASKTRAIL_RUNTIME_BASE_ASSERT_H
#define TASKTRAIL_RUNTIME_BASE_ASSERT_H

#include "base/Message.h"

#ifdef TASKTRAIL_CHECKED
#define TASKTRAIL_ASSERT(Condition)                                            \
  ((Condition) ? void()                                                        \
               : (alert("%s:%d: assertion failed: %s", __FILE__, __LINE__,     \
                        #Condition),                                           \
                  __builtin_trap()))
#else
#define TASKTRAIL_ASSERT(Condition) void(sizeof(!(Condition)))
#endif

#endif
