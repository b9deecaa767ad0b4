// The hooks around a switch of stacks.
//
// A fiber's open scopes are put away on its own stack, and opened again at the
// same depths, so its marks stay good on whichever thread it wakes.

#include "Compiles.h"
#include "Objects.h"
#include "Slices.h"

namespace tasktrail::rt {

namespace {
/// Followed by Depth scopes, and then the lane's Held bytes.
struct SavedStack {
  uint64_t Depth;
  uint64_t HeldSize;
};
} // namespace

static void reopen(Lane &L, const Scope &Saved) {
  constexpr uint16_t OfOneSlice = FrameLogged | FrameUncounted | FrameInherited;
  uint16_t Flags = Saved.Flags & ~OfOneSlice;
  ScopeKind Kind = Saved.Kind;
  if (Saved.is(ScopeKind::Compile) || Saved.is(ScopeKind::Wait))
    Kind = ScopeKind::Cut;
  Flags |= Saved.is(ScopeKind::Through) ? FrameInThrough : 0;
  Flags |= Saved.is(ScopeKind::Add) ? FrameInAdd : 0;
  Frame *Open = Flags & FrameSlice
                    ? pushSlice(L, Saved.Task, SliceStart::Resumption, Flags)
                    : pushScope(L, Kind, Flags);
  if (!Open)
    return;
  Flags = Open->Flags;
  static_cast<Scope &>(*Open) = Saved;
  Open->Flags = Flags;
  Open->Kind = Kind;
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

size_t __tasktrail_switch_size() noexcept {
  Hook L;
  if (!L)
    return 0;
  return roundUp(sizeof(SavedStack) + L->depth() * sizeof(Scope) + L->Held.Size,
                 16);
}

void __tasktrail_switch_out(void *Saved, const void *Target) noexcept {
  auto &Out = *new (Saved) SavedStack{0, 0};
  Hook L;
  if (!L)
    return;
  Out = {L->depth(), L->Held.Size};
  auto *Scopes = reinterpret_cast<Scope *>(&Out + 1);
  for (size_t I = 0; I != Out.Depth; ++I) {
    Frame &Open = L->Bottom[I + 1];
    new (Scopes + I) Scope(Open);
    Open.Flags &= ~FrameClosesJob;
  }
  copyBytes(Scopes + Out.Depth, L->Held.Data, Out.HeldSize);
  countCutCompiles(*L, 1);
  popTo(*L, 1);

  ObjectKey Key = {reinterpret_cast<uintptr_t>(Target), 0};
  if (Target && findObject(Key).Runs == RunCount::Never)
    pushSlice(*L, runObject(Key), SliceStart::Call, 0);
}

void __tasktrail_switch_in(const void *Saved) noexcept {
  Hook L;
  if (!L)
    return;
  popTo(*L, 1);
  const auto &In = *static_cast<const SavedStack *>(Saved);
  const auto *Scopes = reinterpret_cast<const Scope *>(&In + 1);
  char *Held = L->Held.extend(In.HeldSize);
  if (In.HeldSize && !Held)
    return;
  copyBytes(Held, Scopes + In.Depth, In.HeldSize);
  for (size_t I = 0; I != In.Depth; ++I)
    reopen(*L, Scopes[I]);
}
