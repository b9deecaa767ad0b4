// Buffers an export's bytes, and filters its samples.

#include "export/Export.h"
#include "analysis/Json.h"
#include "internal/selection.h"

using namespace tasktrail;

/// A name with a comma in it can be given whole.
static bool selects(std::string_view List, std::string_view Name) {
  return List == Name || selection::selectsName(List, Name);
}

bool SampleFilter::admits(const SampledStack &Stack) {
  SeenStages.emplace(Stack.Stage);
  if (Stack.Job)
    SeenJobs.emplace(Stack.Job->Name);
  bool Admitted =
      (Stages.empty() || selects(Stages, Stack.Stage)) &&
      (Jobs.empty() || (Stack.Job && selects(Jobs, Stack.Job->Name)));
  AdmittedAny |= Admitted;
  return Admitted;
}

void Export::start(ParserContext &Context) {
  Driver = &Context;
  subscribe(Context);
}

std::vector<Output> Export::finish() {
  conclude();
  return {File{name(), std::move(Pending)}};
}

void Export::write(std::string_view Bytes) {
  Pending += Bytes;
  handOverIfFull();
}

void Export::writeJson(const Value &Object) {
  appendJson(Pending, Object);
  handOverIfFull();
}

void Export::handOverIfFull() {
  constexpr size_t PieceSize = 64 << 10;
  if (Pending.size() >= PieceSize)
    Driver->emit(File{name(), std::exchange(Pending, {})});
}
