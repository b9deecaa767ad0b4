// Uses every part of the runtime from several threads at once.

#include "Inputs/hop.h"
#include <latch>
#include <pthread.h>
#include <tasktrail/tasktrail.h>

static app::Detached query(int Number, app::Pool &Workers, std::latch &Done) {
  {
    tasktrail::Job Job("query" + std::to_string(Number));
    for (int Step = 0; Step != 5; ++Step) {
      tasktrail::Stage Stage("stage" + std::to_string((Number + Step) % 50));
      Workers.submit("", [=] {
        app::addFunction("function" + std::to_string(Number));
        app::compile("plan" + std::to_string(Step), 300);
        tasktrail::count("rows", Step);
        tasktrail::currentJob().counter("rows");
      });
      co_await app::Hop(Workers);
      tasktrail::event("step", "{}");
      tasktrail::where("udf", "function0");
      Job.compileTime();
    }
    pthread_t Thread;
    pthread_create(&Thread, nullptr, [](void *Data) { return Data; }, nullptr);
    pthread_join(Thread, nullptr);
  }
  Done.count_down();
}

int main() {
  constexpr int Queries = 200;
  std::latch Done(Queries);
  app::Pool Workers(4);
  for (int I = 0; I != Queries; ++I)
    Workers.post([&, I] { query(I, Workers, Done); });
  Done.wait();
}
