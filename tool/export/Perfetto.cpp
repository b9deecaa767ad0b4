// The log as Chrome's trace JSON, which ui.perfetto.dev opens.

#include "export/ChromeEvents.h"
#include "export/Export.h"

using namespace tasktrail;

namespace {

class PerfettoExport final : public Export {
public:
  explicit PerfettoExport(ExportSettings &Settings)
      : Events(
            Settings.OriginUnixNs,
            [this](const records::Record &, std::string_view Event) {
              write(std::exchange(Separator, ",\n"));
              write(Event);
            },
            Settings.Follows) {}
  std::string name() const override { return "perfetto"; }

private:
  void subscribe(ParserContext &Context) override {
    write(R"({"displayTimeUnit":"ns","traceEvents":[)");
    Events.start(Context);
  }

  void conclude() override { write("\n]}\n"); }

  ChromeEvents Events;
  const char *Separator = "\n";
};

const Registered<ExportFormat> Entry({"perfetto", makeExport<PerfettoExport>,
                                      ExportFormat::NeedsOrigin |
                                          ExportFormat::Gathers});

} // namespace
