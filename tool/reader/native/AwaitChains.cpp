// C++ has no notion of one coroutine awaiting another: each library arranges it
// in its own promise type. Nearly all put the awaited coroutine's handle or
// promise in the awaiter, and the rows have those addresses. The rest share
// some state between the two, as a future does. For those, a coroutine that
// awaits something unknown is taken to await one that it called, if that
// returned an object, has started, and is awaited by no other.

#include "reader/native/AwaitChains.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace tasktrail::native;
using Phase = tasktrail::format::CoroutineRow::Phase;

/// A frame starts with the addresses of its resume and destroy functions.
constexpr uint64_t PromiseOffset = 16;

AwaitChains::AwaitChains(ArrayRef<format::CoroutineRow> Rows)
    : Rows(Rows), Awaits(Rows.size(), None), Lengths(Rows.size(), None) {
  linkByAwaiters();
  linkByCalls();
  measure();
}

uint32_t AwaitChains::withFrame(uint64_t Address) const {
  const auto *Found =
      partition_point(Rows, [&](const format::CoroutineRow &Row) {
        return Row.Frame < Address;
      });
  return Found != Rows.end() && Found->Frame == Address ? Found - Rows.begin()
                                                        : None;
}

uint32_t AwaitChains::siteOf(uint32_t Index) const {
  return Rows[Index].Now == Phase::Running ? 0 : Rows[Index].Site;
}

void AwaitChains::linkByAwaiters() {
  for (auto [Index, Row] : enumerate(Rows))
    for (uint64_t Address : Row.Awaited)
      for (uint64_t Frame : {Address, Address - PromiseOffset})
        if (Row.Now == Phase::Awaiting && Awaits[Index] == None &&
            Frame != Row.Frame)
          Awaits[Index] = withFrame(Frame);
}

void AwaitChains::linkByCalls() {
  std::vector<bool> IsAwaited(Rows.size());
  for (uint32_t Awaited : Awaits)
    if (Awaited != None)
      IsAwaited[Awaited] = true;
  for (auto [Index, Row] : enumerate(Rows)) {
    uint32_t Caller = withFrame(Row.Caller);
    if (Caller != None && Caller != Index && !IsAwaited[Index] &&
        Row.Now != Phase::Unstarted && Awaits[Caller] == None &&
        Rows[Caller].Now == Phase::Awaiting &&
        Rows[Caller].Token[0] == Row.Token[0])
      Awaits[Caller] = Index;
  }
}

/// Cuts any cycle, too.
void AwaitChains::measure() {
  constexpr uint32_t OnPath = None - 1;
  std::vector<uint32_t> Path;
  for (uint32_t Start : seq<uint32_t>(Rows.size())) {
    uint32_t Next = Start;
    for (; Next != None && Lengths[Next] == None; Next = Awaits[Next]) {
      Lengths[Next] = OnPath;
      Path.push_back(Next);
    }
    if (Next != None && Lengths[Next] == OnPath)
      Next = Awaits[Path.back()] = None;
    for (uint32_t Length = Next == None ? 0 : Lengths[Next]; !Path.empty();
         Path.pop_back())
      Lengths[Path.back()] = Length += siteOf(Path.back()) != 0;
  }
}

std::vector<uint32_t> AwaitChains::sites(uint32_t Outermost) const {
  std::vector<uint32_t> Sites;
  for (uint32_t Next = Outermost; Next != None; Next = Awaits[Next])
    if (uint32_t Site = siteOf(Next))
      Sites.push_back(Site);
  std::reverse(Sites.begin(), Sites.end());
  return Sites;
}
