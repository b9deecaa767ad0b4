// A library that stands for Lua's protected calls.

#include "errors.h"

void protect(void (*Function)(jmp_buf, void *), void *Data) {
  jmp_buf Back;
  if (!setjmp(Back))
    Function(Back, Data);
}

void raiseError(jmp_buf To) { longjmp(To, 1); }
