// The values that a rule computes for a hook: a key, a name, a stage or a
// label.

#ifndef TASKTRAIL_RUNTIME_CORE_VALUES_H
#define TASKTRAIL_RUNTIME_CORE_VALUES_H

#include "base/Memory.h"
#include "base/Settings.h"
#include "base/System.h"
#include "tasktrail/detail/abi.h"

namespace tasktrail::rt {

struct ValueList {
  tasktrail_values Handle = 0;
  uint16_t Parts = 0, GroupParts = 0;
  uint8_t TraceParentSize = 0;
  bool HasEntries = false;
  /// The parts, joined. Null if there are none, or if all are null.
  Text Joined;
  /// 0 for none.
  uint64_t Instance = 0;
  /// Hashes of a job's `link` and `part-of`; 0 for none.
  uint64_t Link = 0, PartOf = 0;
  /// With entries, these are all the keys, and there may be none.
  Buffer Aliases;
  /// The same as Joined, for a job's group. Stale unless it has parts.
  Text Group;
  /// The start of a job's header, which is enough to judge it.
  char TraceParent[56] = {};

  Text group() const { return GroupParts ? Group : Text(); }
  Text traceParent() const { return {TraceParent, TraceParentSize}; }

  /// Calls Visit with each key that an add of these values makes.
  template <class Visitor> void forEachKey(Visitor Visit) const {
    size_t Offset = 0;
    for (bool First = Parts || (!Aliases.Size && !HasEntries);
         First || Offset != Aliases.Size; First = false)
      Visit(First ? Joined : Aliases.textAt(Offset));
  }
};

/// A stack of lists, as computing a value may run other hooks. An exception can
/// abandon a list unseen, so the stack is a ring that overwrites its bottom.
class ValueStack {
public:
  [[gnu::always_inline]] tasktrail_values begin() {
    // 0 is no handle.
    if (TASKTRAIL_UNLIKELY(!++Depth))
      ++Depth;
    ValueList &List = top();
    List.Handle = Depth;
    List.Parts = List.GroupParts = List.TraceParentSize = 0;
    List.Joined = {};
    List.Instance = List.Link = List.PartOf = 0;
    List.Aliases.Size = 0;
    List.HasEntries = false;
    return Depth;
  }

  /// An alias or an entry may need memory, so the thread must be Busy to add
  /// one.
  void add(tasktrail_role Role, const char *Data, size_t Size);

  /// add, for the usual value: one short part. Returns false for any other.
  [[gnu::always_inline]] bool tryAdd(tasktrail_role Role, const char *Data,
                                     size_t Size) {
    ValueList &List = top();
    if (Role != tasktrail_role_part || List.Parts || !Data ||
        Size > format::MaxTextSize)
      return false;
    char *Room = Bytes[Depth % Capacity];
    List.Parts = 1;
    List.Joined = {Room, Size};
    copyBytesInline(Room, Data, Size);
    return true;
  }

  ValueList &top() { return Lists[Depth % Capacity]; }

  /// Null if the list has been overwritten.
  const ValueList *peek(tasktrail_values Handle) const {
    const ValueList &List = Lists[Handle % Capacity];
    return List.Handle == Handle ? &List : nullptr;
  }
  /// The list's parts. Empty if they are cut or have been overwritten.
  std::string_view peekName(tasktrail_values Handle) const {
    const ValueList *List = peek(Handle);
    return List && !List->Joined.TailSize ? List->Joined.view()
                                          : std::string_view();
  }
  void pop(tasktrail_values Handle) { Depth = Handle - 1; }

  /// Pops the list, which stays readable until the hook returns.
  const ValueList &take(tasktrail_values Handle) {
    if (!Handle)
      return None;
    pop(Handle);
    const ValueList *List = peek(Handle);
    return TASKTRAIL_LIKELY(List) ? *List : overwritten();
  }

private:
  static constexpr uint32_t Capacity = 16;
  static const ValueList None;

  [[gnu::cold]] static const ValueList &overwritten();

  tasktrail_values Depth = 0;
  ValueList Lists[Capacity];
  /// Not initialized, so that its pages are touched only as they are used.
  char Bytes[Capacity][format::MaxTextSize];
  char GroupBytes[Capacity][format::MaxTextSize];
};

/// A label or a name, or its hash if that is all that the log may hold.
class LoggedText {
public:
  LoggedText(const Text &Given, bool IsPrivate) : Shown(Given) {
    if (hides(IsPrivate) && Given.Size)
      showHash(Given.hash());
  }
  /// For data of which only the hash was kept.
  explicit LoggedText(uint64_t Hash) { showHash(Hash); }
  LoggedText(const LoggedText &) = delete;

  static bool hides(bool IsPrivate) {
    return IsPrivate && Process.Given.Labels == LabelMode::Hash;
  }

  Text Shown;

private:
  void showHash(uint64_t Hash);

  char Hidden[21];
};

} // namespace tasktrail::rt

#endif
