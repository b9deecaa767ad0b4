// Texts are copied in blocks and numbers in groups of digits, so try an escape
// at each place in texts of each length, and numbers of each length.
// RUN: %build %s -o %t && %record %t
// RUN: tasktrail events %t.log --format=jsonl | python3 %S/Inputs/json_values.py texts
// RUN: tasktrail export %t.log --to=jsonl | python3 %S/Inputs/json_values.py numbers
// RUN: tasktrail export %t.log --to=perfetto | python3 %S/Inputs/json_values.py times

#include <cstdint>
#include <string>
#include <tasktrail/tasktrail.h>

static void countItself(int64_t Number) {
  tasktrail::Job Scope("number");
  tasktrail::count(std::to_string(Number), Number);
}

int main() {
  for (const char *Odd : {"\"", "\\", "\x1f", "\x7f", "\xff", "é", " ", "~"})
    for (size_t Size = 0; Size != 36; ++Size)
      for (size_t At = 0; At <= Size; ++At)
        tasktrail::event("text", std::string(Size, 'a').insert(At, Odd));

  countItself(INT64_MIN);
  for (int64_t Number = INT64_MAX; Number; Number /= 3)
    countItself(Number);
  for (int64_t Power = 1'000'000'000'000'000'000; Power; Power /= 10)
    for (int64_t Number : {Power - 1, Power + 10, -Power})
      countItself(Number);
}
