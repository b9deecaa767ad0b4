// A forked child goes on using both tables, so neither is a HashSet, which a
// fork could catch growing.

#include "compiles/Labels.h"
#include "base/Loss.h"

namespace tasktrail::rt {

namespace {
struct LabelledObject {
  const void *Object;
  uint64_t Label;
};
} // namespace

constexpr size_t MaxLabels = 196608;
/// The hashes of the engines and labels seen so far.
static uint64_t SeenLabels[MaxLabels / 3 * 4] TASKTRAIL_GUARDED;
static size_t SeenLabelCount TASKTRAIL_GUARDED;

/// Nothing says when an object is freed, so each set keeps its latest ones,
/// newest first.
constexpr size_t ObjectsPerSet = 8;
static LabelledObject LabelledObjects[4096][ObjectsPerSet] TASKTRAIL_GUARDED;

bool rememberLabel(const SiteFamily &Engine, uint64_t Label) {
  uint64_t Hash = mixHash(Label, reinterpret_cast<uintptr_t>(&Engine));
  Hash += !Hash;
  Lock Guard;
  for (size_t Index = Hash;; ++Index) {
    uint64_t &Seen = SeenLabels[Index % std::size(SeenLabels)];
    if (Seen == Hash)
      return true;
    if (Seen)
      continue;
    if (SeenLabelCount == MaxLabels) {
      countLoss(Loss::TooManyLabels);
    } else {
      Seen = Hash;
      ++SeenLabelCount;
    }
    return false;
  }
}

static LabelledObject *setOf(const void *Object) TASKTRAIL_NEEDS_LOCK {
  return LabelledObjects[mixHash(0, reinterpret_cast<uintptr_t>(Object)) %
                         std::size(LabelledObjects)];
}

void labelObject(const void *Object, uint64_t Label) {
  Lock Guard;
  LabelledObject Moving = {Object, Label};
  LabelledObject *Set = setOf(Object);
  for (size_t Index = 0; Index != ObjectsPerSet; ++Index) {
    std::swap(Moving, Set[Index]);
    if (Moving.Object == Object)
      break;
  }
}

uint64_t labelOfObject(const void *Object) {
  Lock Guard;
  const LabelledObject *Set = setOf(Object);
  for (size_t Index = 0; Index != ObjectsPerSet; ++Index)
    if (Set[Index].Object == Object)
      return Set[Index].Label;
  return 0;
}

} // namespace tasktrail::rt
