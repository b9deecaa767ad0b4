// A libFuzzer target for the TORCH_TRACE reader. It includes the reader's
// sources, so that they are instrumented in one compile.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "reader/CallStubs.cpp"
#include "reader/Decompress.cpp"
#include "reader/Input.cpp"
#include "reader/Selection.cpp"
#include "reader/Sink.cpp"
#include "reader/Symbolizer.cpp"
#include "reader/torch/CompileIds.cpp"
#include "reader/torch/Format.cpp"
#include "reader/torch/LineHeader.cpp"
#include "reader/torch/Phases.cpp"
#include "reader/torch/PythonJson.cpp"
#include "reader/torch/Scanner.cpp"
#include "reader/torch/Survey.cpp"
#include "reader/torch/Translator.cpp"
// NOLINTEND(bugprone-suspicious-include)

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Sink Into;
  for (const char *Kind : {"event", "artifact", "phase", "compile_start"})
    Into.subscribe(Kind, [](const void *) {}, /*KeepsPointers=*/true);

  // Each line that the survey found must be read once: as a record or a fault.
  uint64_t Found = 0, Read = 0;
  Into.watch<records::Other>([&](const records::Other &) { ++Read; });
  Into.watch<records::Problem>([&](const records::Problem &) { ++Read; });
  uint64_t Records = 0;
  Into.watch<records::Census>(
      [&](const records::Census &End) { Records += End.Records; });
  Into.watch<records::Job>([](const records::Job &Job) {
    if (Job.CompileNs > Job.RunNs)
      abort();
  });

  std::unique_ptr<Input> File = Input::inMemory("fuzz", {Data, Size});
  if (errorToBool(torch::read(*File, Into)))
    return 0;
  torch::Scanner Lines({}, torch::Payloads::Skip,
                       [&](torch::Entry &) { ++Found; });
  Lines.feed({Data, Size});
  Lines.finish();
  if (Records > Found || Read < Found)
    abort();
  return 0;
}
