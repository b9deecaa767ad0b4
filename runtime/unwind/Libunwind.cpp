// Loads libunwind. The static runtime leaves this file out: dlopen there would
// load a second libc, of whichever version the machine has.

#include "unwind/Libunwind.h"
#include <dlfcn.h>
#include <type_traits>

namespace tasktrail::rt {

bool libunwind::load(Functions &Found) {
  // RTLD_LOCAL keeps its _Unwind_* functions from replacing libgcc's.
  void *Handle = dlopen(FileName, RTLD_NOW | RTLD_LOCAL);
  auto Find = [&](auto &Function, const char *Name) {
    void *Address = dlsym(Handle, Name);
    Function = reinterpret_cast<std::decay_t<decltype(Function)>>(Address);
    return Address != nullptr;
  };
  bool Whole =
      Handle && Find(Found.CreateSpace, TASKTRAIL_UNW("create_addr_space")) &&
      Find(Found.InitRemote, TASKTRAIL_UNW("init_remote")) &&
      Find(Found.Step, TASKTRAIL_UNW("step")) &&
      Find(Found.GetRegister, TASKTRAIL_UNW("get_reg")) &&
      Find(Found.SearchTable, TASKTRAIL_UNW("dwarf_search_unwind_table"));
  // Leaves no error for the program to find.
  dlerror();
  return Whole;
}

} // namespace tasktrail::rt
