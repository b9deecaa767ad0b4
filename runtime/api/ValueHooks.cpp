// The hooks that collect values.

#include "api/ValueHooks.h"
#include "core/LaneGuard.h"
#include <string.h>

using namespace tasktrail::rt;

[[gnu::noinline]] static void addSlowly(tasktrail_role Role, const char *Data,
                                        size_t Size) {
  if (Role != tasktrail_role_alias && Role != tasktrail_role_entry)
    ThisThread.Current->Values.add(Role, Data, Size);
  else if (LaneGuard L; L)
    L->Values.add(Role, Data, Size);
}

static void addValue(tasktrail_role Role, const char *Data, size_t Size) {
  if (Lane *L = ThisThread.Current; L && !L->Values.tryAdd(Role, Data, Size))
    addSlowly(Role, Data, Size);
}

static void addNumber(tasktrail_role Role, bool Negative, uint64_t Magnitude) {
  Lane *L = ThisThread.Current;
  // An address stays as it is, since the log stores differences between them.
  if (L && Role == tasktrail_role_instance && !L->Values.top().Instance) {
    L->Values.top().Instance = Negative ? 0 - Magnitude : Magnitude;
    return;
  }
  char Digits[24];
  char *First = std::end(Digits);
  do
    *--First = static_cast<char>('0' + Magnitude % 10);
  while (Magnitude /= 10);
  if (Negative)
    *--First = '-';
  addValue(Role, First, std::end(Digits) - First);
}

[[gnu::cold, gnu::noinline]] static tasktrail_values beginSlowly() {
  LaneGuard L;
  return L && !isPaused() ? L->Values.begin() : 0;
}

// Lists touch nothing but their lane, so they need no gate. A signal handler
// that comes between two of these calls uses the next list.
tasktrail_values __tasktrail_values_begin() noexcept {
  Lane *L = ThisThread.Current;
  if (TASKTRAIL_UNLIKELY(!L || ThisThread.Busy || isPaused()))
    return beginSlowly();
  return L->Values.begin();
}

void __tasktrail_value_text(tasktrail_role Role, const char *Text,
                            size_t Size) noexcept {
  // An empty view may have no data, but it is not a null value.
  addValue(Role, Text || Size ? Text : "", Size);
}

void __tasktrail_value_cstr(tasktrail_role Role, const char *Text,
                            long long Limit) noexcept {
  size_t Size = 0;
  if (Text)
    Size = Limit < 0 ? strlen(Text) : strnlen(Text, Limit);
  addValue(Role, Text, Size);
}

void __tasktrail_value_int(tasktrail_role Role, long long Value) noexcept {
  auto Bits = static_cast<uint64_t>(Value);
  addNumber(Role, Value < 0, Value < 0 ? 0 - Bits : Bits);
}

void __tasktrail_value_uint(tasktrail_role Role,
                            unsigned long long Value) noexcept {
  addNumber(Role, false, Value);
}

TASKTRAIL_RARE tasktrail_values tasktrail::rt::listOf(std::string_view Name) {
  tasktrail_values Values = __tasktrail_values_begin();
  if (Values)
    __tasktrail_value_text(tasktrail_role_part, Name.data(), Name.size());
  return Values;
}
