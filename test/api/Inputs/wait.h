// Marks a call as one that may block on a compile, as a JIT's adapter does.

#include <internal/site_table.h>
#include <tasktrail/detail/abi.h>

namespace app {

template <class Function> void waitFor(Function Lookup) {
  tasktrail_mark Mark = __tasktrail_compile_wait(
      __tasktrail_site_at(unsigned(tasktrail::SiteKind::CompileWait), 0, "expr",
                          __FILE__, __LINE__, __func__));
  Lookup();
  __tasktrail_leave(Mark);
}

} // namespace app
