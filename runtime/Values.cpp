// The hooks that collect values.

#include "Hook.h"
#include <string.h>

namespace tasktrail::rt {

const ValueList ValueStack::None;

const ValueList &ValueStack::overwritten() {
  countLoss(Loss::HooksSkipped);
  return None;
}

static void append(Text &Joined, char *Bytes, const char *Data, size_t Size) {
  size_t Kept = std::min(Size, format::MaxTextSize - Joined.Size);
  copyBytes(Bytes + Joined.Size, Data, Kept);
  Joined.Data = Bytes;
  Joined.Size += Kept;
  Joined.TailSize += Size - Kept;
  Joined.TailHash = hashMore(Joined.TailHash, Data + Kept, Size - Kept);
}

[[gnu::noinline]] void ValueStack::addSlowly(tasktrail_role Role,
                                             const char *Data, size_t Size) {
  ValueList &List = top();
  if (Role == tasktrail_role_instance) {
    List.Instance = mixHash(List.Instance, Text::of(Data, Size).hash());
  } else if (Role == tasktrail_role_alias) {
    if (Hook Entered; Entered)
      List.Aliases.appendText(Text::of(Data, Size));
  } else {
    char *Room = Bytes[Depth % Capacity];
    if (List.Parts++)
      append(List.Joined, Room, ".", 1);
    if (Data)
      append(List.Joined, Room, Data, Size);
  }
}

inline void ValueStack::add(tasktrail_role Role, const char *Data,
                            size_t Size) {
  ValueList &List = top();
  if (Role != tasktrail_role_part || List.Parts || !Data ||
      Size > format::MaxTextSize) {
    addSlowly(Role, Data, Size);
    return;
  }
  char *Room = Bytes[Depth % Capacity];
  List.Parts = 1;
  List.Joined.Data = Room;
  List.Joined.Size = Size;
  copyBytes(Room, Data, Size);
}

static void addValue(tasktrail_role Role, const char *Data, size_t Size) {
  if (Lane *L = ThisThread.Current)
    L->Values.add(Role, Data, Size);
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
  Hook L;
  return L && !isPaused() ? L->Values.begin() : 0;
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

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
