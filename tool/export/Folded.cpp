// Samples as folded stacks, which flamegraph.pl and speedscope read.

#include "analysis/Display.h"
#include "export/Export.h"
#include "support/KeyedSums.h"

using namespace tasktrail;

namespace {

/// The format has no way to escape its separator.
std::string folded(std::string_view Name) {
  std::string Text = terminalSafe(Name);
  std::replace(Text.begin(), Text.end(), ';', ',');
  return Text;
}

class FoldedExport final : public SampleExport {
public:
  using SampleExport::SampleExport;
  std::string name() const override { return "folded"; }

private:
  void add(const SampledStack &Stack) override {
    std::string Line = folded(Stack.Stage);
    for (const SampledStack::Frame &Frame : Stack.Frames)
      Line += ';' + folded(Frame.Name);
    Samples[Line] += Stack.Samples;
  }

  void conclude() override {
    Samples.takeAll([this](std::string_view Line, uint64_t Count) {
      write(std::string(Line) + ' ' + std::to_string(Count) + '\n');
    });
  }

  KeyedSums<uint64_t> Samples;
};

const Registered<ExportFormat> Entry({"folded", makeExport<FoldedExport>,
                                      ExportFormat::OfSamples});

} // namespace
