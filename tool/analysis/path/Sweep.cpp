// Spans nest by their starts. Their ends, each a rounded start plus a rounded
// length, may be a nanosecond out of order.

#include "analysis/path/Sweep.h"
#include "llvm/ADT/STLExtras.h"

using namespace tasktrail;

void Sweep::Thread::prune(uint64_t TimeNs) {
  while (!Open.empty() && Open.back().BeginNs >= TimeNs)
    Open.pop_back();
}

const Span *Sweep::Thread::slice() const {
  for (const Span &Each : llvm::reverse(Open))
    if (Each.Is == Span::Type::Slice)
      return &Each;
  return nullptr;
}

const Span *Sweep::Thread::compile() const {
  for (const Span &Each : llvm::reverse(Open))
    if (!Each.isWait())
      return Each.Is == Span::Type::Compile ? &Each : nullptr;
  return nullptr;
}

void Sweep::beginJob(uint64_t Number) {
  Job = Number;
  Ahead.clear();
  Threads.clear();
  BusyCount = 0;
  while (Unread && Unread->Job < Job)
    Unread = Spans.next();
}

const Span *Sweep::ahead(size_t Index) {
  constexpr size_t Farthest = 4096;
  for (; Ahead.size() <= Index; Unread = Spans.next()) {
    if (!Unread || Unread->Job != Job || Index >= Farthest)
      return nullptr;
    Ahead.push_back(*Unread);
  }
  return &Ahead[Index];
}

void Sweep::openNext() {
  const Span &Next = Ahead.front();
  // A job may have had a million threads, a few at a time.
  if (Threads.size() > 2 * BusyCount + 64)
    busyThreads(Next.EndNs);
  Thread &On = Threads[Next.Thread];
  if (Next.isMoment()) {
    (Next.Is == Span::Type::Resumption ? On.Resumption : On.CompileWait) = Next;
  } else {
    On.prune(Next.EndNs);
    Span *Place = On.Open.end();
    // Of a slice and a compile that start together, the slice is the outer.
    while (Place != On.Open.begin() &&
           std::tie(Place[-1].BeginNs, Place[-1].Is) >
               std::tie(Next.BeginNs, Next.Is))
      --Place;
    On.Open.insert(Place, Next);
  }
  Ahead.pop_front();
}

void Sweep::openUntil(uint64_t TimeNs) {
  for (const Span *Next; (Next = ahead()) && Next->EndNs >= TimeNs;)
    openNext();
}

const std::map<uint32_t, Sweep::Thread> &Sweep::busyThreads(uint64_t TimeNs) {
  for (auto Each = Threads.begin(); Each != Threads.end();) {
    Thread &On = Each->second;
    On.prune(TimeNs);
    bool Idle = On.Open.empty() && On.Resumption.EndNs != TimeNs;
    Each = Idle ? Threads.erase(Each) : std::next(Each);
  }
  BusyCount = Threads.size();
  return Threads;
}
