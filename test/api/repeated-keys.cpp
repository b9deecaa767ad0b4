// Memory follows the keys and not their changes, and where() still knows the states.
// RUN: %unpack && %build -O1 main.cpp -o main && ./main

//--- .tasktrail
registries : -{
name:
  codec, add : add, remove : drop, key : $0, duplicates : first - wins
}
//--- main.cpp
#include <cassert>
#include <sys/resource.h>
#include <tasktrail/tasktrail.h>

void add(const char *) {}
void drop(const char *) {}

static long churn(int Rounds) {
  for (int I = 0; I != Rounds; ++I) {
    add("kept");
    add("brief");
    drop("brief");
    assert(I % 20000 || !tasktrail::where("codec", "brief").empty());
  }
  rusage Used;
  getrusage(RUSAGE_SELF, &Used);
  return Used.ru_maxrss;
}

int main() {
  tasktrail::enable();
  add("once");
  unsigned Winner = (add("kept"), __LINE__);
  long Before = churn(150000);
  assert(churn(600000) - Before < 8000 && !tasktrail::losses());

  using State = tasktrail::Registration;
  assert(tasktrail::where("codec", "once").size() == 1);
  int Active = 0;
  for (const auto &Add : tasktrail::where("codec", "kept"))
    if (Add.State == State::Active)
      Active += Add.Line == Winner ? 1 : 2;
  assert(Active == 1);
  for (const auto &Add : tasktrail::where("codec", "brief"))
    assert(Add.State == State::Removed);
}
