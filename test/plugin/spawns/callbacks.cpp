// A C callback keeps its task each time it is called, even where several share
// their pointer. One that is never called, or throws, leaves nothing behind.
// RUN: %build %strict -fsanitize=address %s -o %t && %t && %record %t && %notes 7
// RUN: tasktrail tasks %t.log | FileCheck %s
#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <vector>

struct Loop {
  using Handler = long (*)(int Status, void *Data, const char *Text);
  struct Watch {
    Handler Callback;
    void *Data;
  };
  std::vector<Watch> Watches;
  void watch([[maybe_unused]] std::string Name, double, void *Data, Handler Callback) {
    Watches.push_back({Callback, Data});
  }
  long fire(int Index, int Status, const char *Text) {
    return Watches[Index].Callback(Status, Watches[Index].Data, Text);
  }
} Events;

int Shared;
long handle(int Status, void *Data, const char *Text) {
  EXPECT(Data == &Shared);
  app::note(Text);
  return Status < 0 ? throw Status : Status + 1L;
}
void watchLater(const char *Name) { Events.watch(Name, 0, &Shared, handle); }

int main() {
  // CHECK: a read 3 {{.*}}:[[@LINE+1]] in main
  app::request("a", [] { Events.watch("read", 0, &Shared, handle); });
  // CHECK: b write 2 {{.*}}:[[@LINE+1]] in main
  app::request("b", [] { watchLater("write"); });
  // CHECK: c never 0
  app::request("c", [] { watchLater("never"), Events.watch("null", 0, nullptr, nullptr); });
  EXPECT(!Events.Watches[3].Callback);
  for (int Round : {1, 2})
    EXPECT(Events.fire(1, Round, "b:") + Events.fire(0, 0, "a:") == Round + 2);
  app::note(":between");
  try {
    Events.fire(0, -1, "a:throws");
  } catch (int) {
    app::note(":handler");
  }
}
