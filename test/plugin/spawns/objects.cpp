// A task object runs as the task that last enqueued it, through any kind of
// pointer. A new object at the same address does not inherit that.
// RUN: %build %strict -O2 %s -o %t && %record %t && %notes 6
// RUN: tasktrail stages %t.log | FileCheck %s
// CHECK: {{^}}scan 4 5
#include "Inputs/engine.h"
#include <memory>
#include <optional>

struct Driver {
  std::string Stage = "scan";
  virtual ~Driver() = default;
  virtual void run(const char *Note) = 0;
};
struct Padding {
  virtual void pad() {}
};
struct Scan : Padding, Driver {
  void run(const char *Note) override { app::note(Note); }
};
struct Scheduler {
  void enqueue(Driver *) {}
  void enqueue(const std::shared_ptr<Scan> &Owned) { enqueue(Owned.get()); }
  template <class T> void enqueue(T *, int) {}
} Ready;

int main() {
  auto Shared = std::make_shared<Scan>();
  std::optional<Scan> Reused(std::in_place);
  Scan Plain;
  app::request("a", [&] { Ready.enqueue(Shared), Ready.enqueue(&Plain, 1); });
  app::request("b", [&] { Ready.enqueue(&*Reused); });
  Driver *volatile Unknown = Shared.get();
  Unknown->run("a:first");
  Unknown->run("a:again");
  Plain.run("a:derived");
  Reused->run("b:first");
  Reused.emplace().run(":never enqueued");
  app::request("c", [&] { Ready.enqueue(&Plain); });
  Plain.run("c:enqueued again");
}
