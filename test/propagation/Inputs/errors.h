// Errors by longjmp, as a C library raises them. errors.c is built without the
// plugin.

#ifndef TASKTRAIL_TEST_ERRORS_H
#define TASKTRAIL_TEST_ERRORS_H

#include <setjmp.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Calls the function, which may jump to the buffer that it is given.
void protect(void (*Function)(jmp_buf, void *), void *Data);
void raiseError(jmp_buf To);

#ifdef __cplusplus
}
#endif

#endif
