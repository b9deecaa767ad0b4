// Each process counts time from its own start, so moments are compared as Unix
// times. A home always began before its part, which rules out cycles.

#include "reader/Joins.h"
#include "reader/CutShort.h"
#include "support/Excess.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;
using records::WorkState;

template <class Ordered>
static auto allOf(const Ordered &Keyed, uint32_t Process) {
  return make_range(Keyed.lower_bound({Process, 0}),
                    Keyed.upper_bound({Process, UINT64_MAX}));
}

void Joins::addProcess(uint32_t Process, Lineage From) {
  Processes[Process] = From;
  if (From.Id)
    ByLogId[From.Id] = Process;
}

/// The nearest ancestor that made the task or the job with this number.
std::optional<uint32_t> Joins::ancestorWith(uint32_t Process, uint64_t Number,
                                            uint64_t Lineage::*First) const {
  // Damaged logs may be one another's parents.
  for (size_t Left = Processes.size(); Left; --Left) {
    auto Parent = ByLogId.find(Processes.at(Process).ParentId);
    if (Parent == ByLogId.end())
      break;
    Process = Parent->second;
    if (Number >= Processes.at(Process).*First)
      return Process;
  }
  return std::nullopt;
}

const records::JobRef *Joins::inherit(Key Job) {
  static const records::JobRef Unknown;
  Parts.try_emplace(Job);
  return &Unknown;
}

void Joins::addPart(const records::Job &Given, uint64_t Number,
                    uint64_t PartOf) {
  Key At(Given.Proc->Index, Number);
  Part &Added = Parts[At];
  Added.BeginUnixNs = unixTimeOf(Given);
  Added.Sum = Given;
  Added.Sum.PartCutShort = isCutShort(Given);
  Added.Sum.Proc = nullptr;
  Added.Sum.Record::Job = nullptr;
  Added.Sum.At = nullptr;
  for (records::Counter &Each : Added.Sum.Counters)
    Each.Name = Texts.save(StringRef(Each.Name));
  if (!Added.isInherited())
    ByLink[PartOf].emplace(Added.BeginUnixNs, At);
}

void Joins::seekHomes() {
  for (auto &[At, Each] : Parts)
    if (Each.isInherited())
      if (auto Owner = ancestorWith(At.first, At.second, &Lineage::FirstJob))
        Inherited.insert(Each.Above.emplace(*Owner, At.second));
}

std::vector<uint64_t> Joins::inheritedFrom(uint32_t Process) const {
  std::vector<uint64_t> Numbers;
  append_range(Numbers, make_second_range(allOf(Inherited, Process)));
  return Numbers;
}

void Joins::addHome(const records::Job &Given, Key At) {
  if (Homes.count(At))
    return;
  records::JobRef Kept = *Given.Record::Job;
  for (std::string_view *Text : {&Kept.Name, &Kept.Group})
    *Text = Texts.save(StringRef(*Text));
  Homes[At] = {Kept, unixTimeOf(Given), Given.State};
}

void Joins::offer(const records::Job &Given, uint64_t Number, Links Of) {
  Key At(Given.Proc->Index, Number);
  if (Now == Phase::Parts) {
    if (Given.Task ? Of.PartOf : Parts.count(At))
      addPart(Given, Number, Of.PartOf);
    return;
  }
  if (Inherited.count(At))
    addHome(Given, At);
  auto Naming = ByLink.find(Of.Link);
  if (Naming == ByLink.end())
    return;
  // The log of a process that runs on, or was killed unseen, ends too early.
  bool StillOpen = Given.State < WorkState::Pending && !Given.Proc->Ended &&
                   !Given.Proc->DeathSignal;
  uint64_t Begin = unixTimeOf(Given);
  uint64_t End = StillOpen ? UINT64_MAX : Begin + Given.WallNs;
  for (auto Each = Naming->second.lower_bound(Begin);
       Each != Naming->second.end() && Each->first <= End; ++Each) {
    Part &Candidate = Parts.at(Each->second);
    // Of several that are open, the latest is the innermost.
    if (std::tie(Begin, At) >= std::tie(Each->first, Each->second) ||
        (Candidate.Above && Homes.at(*Candidate.Above).BeginUnixNs > Begin))
      continue;
    addHome(Given, At);
    Candidate.Above = At;
  }
}

void Joins::findRoots() {
  for (Part &Each : make_second_range(Parts))
    if (Each.Above && !Homes.count(*Each.Above))
      Each.Above.reset();
  std::vector<Part *> Chain;
  for (Part &Each : make_second_range(Parts)) {
    Home *Root = nullptr;
    for (Part *Next = &Each; Next && Next->Above && !Next->Root;) {
      Chain.push_back(Next);
      auto Above = Parts.find(*Next->Above);
      Root = &Homes.at(*Next->Above);
      Next = Above == Parts.end() ? nullptr : &Above->second;
      if (Next && Next->Root)
        Root = Next->Root;
    }
    for (Part *Below : std::exchange(Chain, {})) {
      Below->Root = Root;
      Home &To = *Root;
      To.Parts.push_back(Below);
      // A job that waits mostly waits for its parts.
      WorkState State = Below->Sum.State;
      WorkState Best = To.Witness ? To.Witness->Sum.State : To.State;
      if (State < Best || (State == Best && State == WorkState::Blocked))
        To.Witness = Below;
    }
  }
}

void Joins::advance() {
  if (Now == Phase::Parts)
    seekHomes();
  bool MayFindHomes = !Inherited.empty() || !ByLink.empty();
  Now = Now == Phase::Parts && MayFindHomes ? Phase::Homes : Phase::Done;
  if (Now == Phase::Done)
    findRoots();
}

const records::JobRef *Joins::homeOf(Key Job) const {
  auto Found = Parts.find(Job);
  return Found != Parts.end() && Found->second.Root ? &Found->second.Root->Job
                                                    : nullptr;
}

records::Id Joins::parentOfPart(Key Job, uint64_t Task) const {
  auto Found = Parts.find(Job);
  if (Found == Parts.end() || !Found->second.Root ||
      Found->second.Sum.Task.Number != Task)
    return {};
  return Homes.at(*Found->second.Above).Job.Task;
}

records::Id Joins::ancestorsTask(uint32_t Process, uint64_t Task) const {
  auto Owner = ancestorWith(Process, Task, &Lineage::FirstTask);
  return Owner ? records::Id{*Owner, Task} : records::Id();
}

void Joins::forEachPart(
    uint32_t Process,
    function_ref<void(uint64_t, const records::JobRef &)> Visit) const {
  for (const auto &[At, Each] : allOf(Parts, Process))
    if (Each.Root)
      Visit(At.second, Each.Root->Job);
}

uint64_t Joins::partsBegunIn(uint32_t Process) const {
  return count_if(make_second_range(allOf(Parts, Process)),
                  [](const Part &Of) { return Of.Root && !Of.isInherited(); });
}

static void addCounters(std::vector<records::Counter> &To,
                        ArrayRef<records::Counter> Added) {
  for (const records::Counter &Each : Added) {
    auto Same = find_if(
        To, [&](const records::Counter &Of) { return Of.Name == Each.Name; });
    if (Same == To.end())
      To.push_back(Each);
    else
      Same->Amount = int64_t(uint64_t(Same->Amount) + uint64_t(Each.Amount));
  }
}

void Joins::complete(records::Job &Whole, uint64_t Number) const {
  auto Found = Homes.find({Whole.Proc->Index, Number});
  if (Found == Homes.end())
    return;
  uint64_t Begin = unixTimeOf(Whole), OwnEnd = Begin + Whole.WallNs;
  for (const Part *Each : Found->second.Parts) {
    const records::Job &Sum = Each->Sum;
    uint64_t End = Each->BeginUnixNs + Sum.WallNs;
    Whole.WallNs = std::max(Whole.WallNs, excess(End, Begin));
    Whole.RunNs += Sum.RunNs;
    Whole.BlockedNs += Sum.BlockedNs;
    Whole.CompileNs += Sum.CompileNs;
    Whole.CompileCount += Sum.CompileCount;
    Whole.RecompileNs += Sum.RecompileNs;
    Whole.CompileWaitNs += Sum.CompileWaitNs;
    Whole.LateNs += Each->isInherited()
                        ? std::min(Sum.RunNs, excess(End, OwnEnd))
                        : Sum.LateNs;
    Whole.Tasks += Sum.Tasks;
    Whole.PartCutShort |= Sum.PartCutShort;
    Whole.Running |= Sum.Running;
    Whole.State = std::min(Whole.State, Sum.State);
    addCounters(Whole.Counters, Sum.Counters);
  }
}

bool Joins::complete(records::UnfinishedJob &Given, uint64_t Number) const {
  Key At(Given.Proc->Index, Number);
  auto AsPart = Parts.find(At);
  if (AsPart == Parts.end() || !AsPart->second.Root) {
    auto AsHome = Homes.find(At);
    return AsHome == Homes.end() || !AsHome->second.Witness;
  }
  const Home &Root = *AsPart->second.Root;
  Given.AgeNs = excess(unixTimeOf(Given) + Given.AgeNs, Root.BeginUnixNs);
  Given.TimeNs = excess(Root.BeginUnixNs, Given.Proc->StartUnixNs);
  return Root.Witness == &AsPart->second;
}
