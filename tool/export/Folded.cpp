// Samples as folded stacks, which flamegraph.pl and speedscope read.

#include "analysis/Display.h"
#include "export/Export.h"
#include <map>

using namespace tasktrail;

namespace {

/// The format has no way to escape its separator.
std::string folded(std::string_view Name) {
  std::string Text = terminalSafe(Name);
  std::replace(Text.begin(), Text.end(), ';', ',');
  return Text;
}

class FoldedExport final : public Export {
public:
  explicit FoldedExport(ExportSettings &Settings) : Filter(Settings.Filter) {}
  std::string name() const override { return "folded"; }

private:
  void subscribe(ParserContext &Context) override {
    Stacks.start(Context, [this](const SampledStack &Stack) {
      if (!Filter.admits(Stack))
        return;
      std::string Line = folded(Stack.Stage);
      for (const SampledStack::Frame &Frame : Stack.Frames)
        Line += ';' + folded(Frame.Name);
      Samples[Line] += Stack.Samples;
    });
  }

  void conclude() override {
    for (const auto &[Line, Count] : Samples)
      write(Line + ' ' + std::to_string(Count) + '\n');
  }

  SampleFilter &Filter;
  SampledStacks Stacks;
  std::map<std::string, uint64_t> Samples;
};

const Registered<ExportFormat> Entry({"folded", makeExport<FoldedExport>,
                                      ExportFormat::OfSamples});

} // namespace
