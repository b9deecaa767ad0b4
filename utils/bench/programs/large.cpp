// large KIND COUNT: a log that has very many of one thing. KIND is jobs, tasks,
// one-job (of tasks), keys, compiles, events or counters.

#include "measure.h"
#include <string>
#include <tasktrail/tasktrail.h>

namespace bench {
template <class Function> void query(const std::string &, Function Body) {
  Body();
}
void compile(const std::string &) {}
void addKey(const std::string &) {}
} // namespace bench

static void addOne(std::string_view Kind, long Number) {
  if (Kind == "tasks" || Kind == "one-job")
    return bench::runNow([] {});
  std::string Name = "name" + std::to_string(Number);
  if (Kind == "jobs")
    bench::query(Name, [] {});
  else if (Kind == "keys")
    bench::addKey(Name);
  else if (Kind == "compiles")
    bench::compile(Name);
  else if (Kind == "events")
    tasktrail::event("step", Name);
  else
    tasktrail::count(Name, 1);
}

int main(int, char **Arguments) {
  std::string_view Kind = Arguments[1];
  long Count = std::atol(Arguments[2]);
  long PerJob = Kind == "counters" || Kind == "one-job" ? Count : 1000;
  for (long First = 0; First < Count; First += PerJob)
    bench::query("q" + std::to_string(First / PerJob), [&] {
      for (long Number = First; Number != First + PerJob; ++Number)
        addOne(Kind, Number);
    });
}
