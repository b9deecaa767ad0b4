// The hooks around a switch of stacks.
//
// A fiber's open scopes are put away on its own stack, and opened again at the
// same depths, so its marks stay good on whichever thread it wakes.

#include "core/LaneGuard.h"
#include "tasks/Coroutines.h"
#include "tasks/Objects.h"
#include "tasks/Slices.h"

namespace tasktrail::rt {

namespace {
/// Followed by Depth scopes, and then the lane's ScopeData bytes.
struct SavedStack {
  uint64_t Depth;
  uint64_t DataSize;
};
} // namespace

static void reopen(Lane &L, const PortableScope &Saved) {
  constexpr uint16_t OfOneSlice = ScopeLogged | ScopeUncounted | ScopeInherited;
  uint16_t Flags = Saved.Flags & ~OfOneSlice;
  ScopeKind Kind = Saved.Kind;
  if (Saved.isTimed())
    Kind = ScopeKind::Cut;
  Flags |= Saved.is(ScopeKind::Through) ? ScopeInThrough : 0;
  Flags |= Saved.is(ScopeKind::Add) ? ScopeInAdd : 0;
  Scope *Open = Flags & ScopeSlice
                    ? pushSlice(L, Saved.Task, SliceStart::Resumption, Flags)
                    : pushInnerScope(L, Kind, Flags);
  if (!Open)
    return;
  logResumption(L);
  Flags = Open->Flags;
  static_cast<PortableScope &>(*Open) = Saved;
  Open->Flags = Flags;
  Open->Kind = Kind;
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

size_t __tasktrail_switch_size() noexcept {
  LaneGuard L;
  if (!L)
    return 0;
  return roundUp(sizeof(SavedStack) + L->depth() * sizeof(PortableScope) +
                     L->ScopeData.Size,
                 16);
}

void __tasktrail_switch_out(void *Saved, const void *Target) noexcept {
  auto &Out = *new (Saved) SavedStack{0, 0};
  LaneGuard L;
  if (!L)
    return;
  Out = {L->depth(), L->ScopeData.Size};
  auto *Scopes = reinterpret_cast<PortableScope *>(&Out + 1);
  for (size_t I = 0; I != Out.Depth; ++I) {
    Scope &Open = L->Bottom[I + 1];
    new (Scopes + I) PortableScope(Open);
    Open.Flags &= ~ScopeClosesJob;
  }
  copyBytes(Scopes + Out.Depth, L->ScopeData.Data, Out.DataSize);
  countCutCompiles(*L, 1);
  popTo(*L, 1);

  ObjectKey Key = keyOf(Target);
  if (Target && findObject(Key).Runs == RunCount::Never)
    pushSlice(*L, runObject(Key).Task, SliceStart::Call, 0);
}

void __tasktrail_switch_in(const void *Saved) noexcept {
  LaneGuard L(LaneGuard::AnyFrame);
  if (!L)
    return;
  popTo(*L, 1);
  const auto &In = *static_cast<const SavedStack *>(Saved);
  const auto *Scopes = reinterpret_cast<const PortableScope *>(&In + 1);
  char *Data = L->ScopeData.extend(In.DataSize);
  if (In.DataSize && !Data)
    return;
  copyBytes(Data, Scopes + In.Depth, In.DataSize);
  for (size_t I = 0; I != In.Depth; ++I)
    reopen(*L, Scopes[I]);
}
