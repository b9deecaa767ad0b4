// Decides whether a record is selected. Times are compared on the run's time
// line, since each process counts from its own start.

#include "reader/Selection.h"
#include "support/Excess.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace tasktrail;

bool Selection::keepsJob(const records::JobRef *Job) const {
  if (!Job)
    return !byJob();
  return (!SlowJobs || SlowJobs->contains(Job->Task)) &&
         keepsName(Job->Name, Job->Group);
}

bool Selection::keepsTime(const records::Process &Proc,
                          selection::Range Stretch) const {
  uint64_t First = SaturatingAdd(Proc.StartUnixNs, Stretch.First);
  uint64_t Last = SaturatingAdd(Proc.StartUnixNs, Stretch.Last);
  uint64_t Origin = RunStartUnixNs.value_or(0);
  uint64_t TailStart = LastNs ? excess(RunEndUnixNs, *LastNs) : 0;
  First = std::max(First, TailStart);
  return Last >= TailStart &&
         (Seconds.empty() || any_of(Seconds, [&](selection::Range Wanted) {
            return First <= Origin + Wanted.Last &&
                   Last >= Origin + Wanted.First;
          }));
}

/// Tests the stretch as the log shows it, and then as long as it may have been.
template <class Test>
bool Selection::mayPass(const records::Process &Proc, selection::Range Stretch,
                        bool CutShort, Test Passes) const {
  if (Passes(Stretch))
    return true;
  if (!CutShort || !Passes({Stretch.First, latestEndOf(Proc, Stretch.Last)}))
    return false;
  KeptInDoubt = true;
  return true;
}

bool Selection::keepsWork(const records::Process &Proc,
                          selection::Range Stretch, bool CutShort) const {
  return mayPass(Proc, Stretch, CutShort, [&](selection::Range Tried) {
    return keepsTime(Proc, Tried);
  });
}

bool Selection::isSlow(const records::Process &Proc, selection::Range Stretch,
                       bool CutShort) const {
  return mayPass(Proc, Stretch, CutShort, [&](selection::Range Tried) {
    return excess(Tried.Last, Tried.First) >= SlowerThanNs.value_or(0);
  });
}

bool Selection::keeps(const records::Job &Given) const {
  return keepsJob(Given.Record::Job) &&
         isSlow(*Given.Proc, extentOf(Given), isCutShort(Given)) &&
         keeps<records::Job>(Given);
}

bool Selection::keeps(const records::Duplicate &Given) const {
  return keeps(Given.First) || keeps(Given.Second);
}

bool Selection::keeps(const records::Other &Given) const {
  // A TORCH_TRACE "str" record defines a file name that later records refer to.
  return Given.Name == "str" || keeps<records::Other>(Given);
}
