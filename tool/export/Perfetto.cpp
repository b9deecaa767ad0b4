// The log as Chrome's trace JSON, which ui.perfetto.dev opens.

#include "export/ChromeEvents.h"
#include "export/Export.h"

using namespace tasktrail;

namespace {

class PerfettoExport final : public JsonExport {
public:
  explicit PerfettoExport(ExportSettings &Settings)
      : JsonExport(Settings), Events(
                                  Settings.OriginUnixNs, Json,
                                  [this](const records::Record &) {
                                    mayEndPiece();
                                    Json.raw(",\n");
                                    AnyEvent = true;
                                  },
                                  Settings.Follows) {}
  std::string name() const override { return "perfetto"; }

private:
  void subscribe(ParserContext &Context) override {
    Json.raw(R"({"displayTimeUnit":"ns","traceEvents":[)").raw("\n");
    Events.start(Context);
  }

  void conclude() override {
    // The last event takes no comma.
    Json.dropBack(AnyEvent ? 2 : 1).raw("\n]}\n");
    JsonExport::conclude();
  }

  ChromeEvents Events;
  bool AnyEvent = false;
};

const Registered<ExportFormat> Entry({"perfetto", makeExport<PerfettoExport>,
                                      ExportFormat::NeedsOrigin |
                                          ExportFormat::Gathers});

} // namespace
