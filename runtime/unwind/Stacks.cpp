// Equal stacks are interned, so a registration in a loop logs its callers once.

#include "unwind/Stacks.h"
#include "base/HashTable.h"

namespace tasktrail::rt {

Stack *captureStack(WalkState &State, const Caller &From) {
  static HashTable<Stack> Stacks;
  if (!Process.Logging || !Process.Given.Callers)
    return nullptr;
  size_t Depth = unwindCaller(State, From, Process.Given.Callers + 1);
  size_t Size = Depth * sizeof(StackFrame);
  if (!Depth)
    return nullptr;
  uint64_t Hash = 0;
  for (size_t I = 0; I != Depth; ++I)
    Hash = Hash * 0x10001 + State.Frames[I].Address;
  return Stacks.intern(
      mixHash(Hash, 0),
      [&](Stack &Known) {
        return Known.Depth == Depth &&
               equalBytes(Known.frames(), State.Frames, Size);
      },
      [&]() TASKTRAIL_NEEDS_LOCK -> Stack * {
        auto *Made = create<Stack>(Size);
        if (!Made)
          return nullptr;
        Made->Number = static_cast<uint32_t>(Stacks.size() + 1);
        Made->Depth = Depth;
        copyBytes(Made->frames(), State.Frames, Size);
        return Made;
      });
}

TASKTRAIL_RARE bool logModules(const StackFrame *Frames, size_t Count) {
  for (size_t I = 0; I != Count; ++I)
    if (!logModule(Frames[I].Object))
      return false;
  return true;
}

TASKTRAIL_RARE static uint8_t *writeFrames(uint8_t *Out,
                                           const record::List &Field) {
  const auto *Frames = static_cast<const StackFrame *>(Field.First);
  for (size_t I = 0; I != Field.Count; ++I)
    Out = encodeNumber(encodeNumber(Out, numberOf(Frames[I].Object)),
                       Frames[I].Address);
  return Out;
}

record::List framesField(const StackFrame *Frames, size_t Count) {
  constexpr size_t ModuleNumberSize = 5;
  return {Frames, Count, Count * (ModuleNumberSize + MaxNumberSize),
          writeFrames};
}

TASKTRAIL_RARE bool logStack(Stack &Entry) {
  return Entry.isLogged() ||
         (logModules(Entry.frames(), Entry.Depth) &&
          define(Entry,
                 record::Stack{Entry.Number, Process.Given.Callers,
                               framesField(Entry.frames(), Entry.Depth)}));
}

} // namespace tasktrail::rt
