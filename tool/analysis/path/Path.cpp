// A path may have millions of steps, but only as many sums as there are sites.

#include "analysis/path/Path.h"
#include "analysis/Display.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <numeric>
#include <tuple>

using namespace tasktrail;

uint64_t Path::addNote(SpillBuffer &Notes, std::string_view What,
                       std::string_view Job) {
  uint64_t Offset = Notes.addText(What);
  Notes.addText(Job);
  return Offset + 1;
}

StepNote Path::note(const PathStep &Of) {
  StepNote Read;
  if (Of.Note)
    Notes->text(Notes->text(Of.Note - 1, Read.What), Read.Job);
  return Read;
}

void Path::reset(const records::Process &Of, records::Id OfJob) {
  Proc = &Of;
  Job = OfJob;
  TotalNs = {};
  Count = 0;
}

void Path::prepend(const PathStep &Step) {
  TotalNs[size_t(Step.Kind)] += Step.DurationNs;
  if (Count && std::tie(Step.Kind, Step.Task, Step.At, Step.Note) ==
                   std::tie(First.Kind, First.Task, First.At, First.Note)) {
    First.StartNs = Step.StartNs;
    First.DurationNs += Step.DurationNs;
    return;
  }
  if (Count++)
    Later.set(Count - 2, First);
  First = Step;
}

std::vector<StepSum> Path::mainSteps(size_t Most) {
  std::map<std::tuple<StepKind, const records::Site *, const records::Stage *>,
           size_t>
      Places;
  std::vector<StepSum> Sums;
  std::vector<uint64_t> LongestNs;
  for (uint64_t Index = 0; Index != Count; ++Index) {
    PathStep Step = (*this)[Index];
    auto [Place, IsNew] =
        Places.try_emplace({Step.Kind, Step.At, Step.In}, Sums.size());
    if (IsNew) {
      Sums.push_back({Step, 1});
      LongestNs.push_back(Step.DurationNs);
      continue;
    }
    StepSum &Sum = Sums[Place->second];
    ++Sum.Count;
    Sum.DurationNs += Step.DurationNs;
    if (Step.DurationNs > LongestNs[Place->second]) {
      LongestNs[Place->second] = Step.DurationNs;
      Sum.Task = Step.Task;
      Sum.Note = Step.Note;
    }
  }

  llvm::sort(Sums, [](const StepSum &A, const StepSum &B) {
    return std::tie(B.DurationNs, A.StartNs) <
           std::tie(A.DurationNs, B.StartNs);
  });
  uint64_t Hundredth =
      std::accumulate(TotalNs.begin(), TotalNs.end(), uint64_t(0)) / 100;
  while (Sums.size() > Most ||
         (Sums.size() > 1 && Sums.back().DurationNs < Hundredth))
    Sums.pop_back();
  llvm::sort(Sums, [](const StepSum &A, const StepSum &B) {
    return A.StartNs < B.StartNs;
  });
  return Sums;
}

std::string Path::totalsText() const {
  std::string Text;
  for (auto [Name, Ns] : llvm::zip(StepKindNames, TotalNs))
    Text += (Text.empty() ? "" : ", ") + std::string(Name) + " " +
            (Ns ? displayDuration(int64_t(Ns)) : "0");
  return Text;
}
