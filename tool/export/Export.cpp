// Buffers an export's bytes, and filters its samples.

#include "export/Export.h"

using namespace tasktrail;

constexpr size_t PieceSize = 64 << 10;

void Export::start(ParserContext &Context) {
  Driver = &Context;
  subscribe(Context);
}

std::vector<Output> Export::finish() {
  conclude();
  return {File{name(), std::move(Pending)}};
}

void Export::write(std::string_view Bytes) {
  for (llvm::StringRef Rest = Bytes; !Rest.empty();
       Rest = Rest.substr(PieceSize)) {
    Pending += Rest.take_front(PieceSize);
    handOverIfFull();
  }
}

void Export::handOverIfFull() {
  if (Pending.size() >= PieceSize)
    handOver();
}

void Export::handOver() {
  if (Pending.empty())
    return;
  Driver->emit(File{name(), std::exchange(Pending, {})});
  Pending.reserve(PieceSize + PieceSize / 8);
}

void JsonExport::endPiece() {
  if (Append)
    return Append(Json.take());
  Pending = Json.take();
  handOver();
}

void JsonExport::pause() {
  endPiece();
  Json.forgetSites();
}

void SampleExport::subscribe(ParserContext &Context) {
  auto Receive = [this](const SampledStack &Stack) {
    if (!Settings.Stages.admits(Stack.Stage))
      return;
    Settings.HasSamples = true;
    add(Stack);
  };
  Stacks.start(Context, Receive, SampledStacks::Chains::Whole);
}
