// The program's own events: how many there are of each kind, and each of them.

#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"

namespace tasktrail::report {
namespace {

class EventsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "events"; }

  void start(ParserContext &Context) override {
    Context.on<records::Event>([this](const records::Event &Event) {
      Kinds.add(Event.Name, 1);
      Events.add(jobOf(Event), Event.TimeNs, Events.size(), Event.Name,
                 shortJobName(Event), taskField(Event), Event.Data);
    });
  }

private:
  void present() override {
    if (!Events.size())
      return;
    show({"Events", 81}, writeTable(Kinds, {{"Kind", Cell::Text, "kind",
                                             addressOf("Events", "kind=")},
                                            {"Events", Cell::Count, "count"}})
                             .titled("By kind")
                             .sortedBy("Events"));
    Block Table = writeTable(Events, {{"Kind", Cell::Text, "kind"},
                                      {"At", Cell::Duration, "time"},
                                      {"Job", Cell::Job, "job_name"},
                                      {"Task", Cell::Id, "task"},
                                      {"Data", Cell::Code, "data"}});
    show({"Events", 82}, Table);
    show(jobPage(95), Table.titled("Events"));
  }

  Store Kinds{Stored, "event kinds", {"kind count", 1, 1}};
  Store Events{
      Stored, "events", {"process job time number kind job_name task data", 2}};
};

const Registered<PartEntry> Entry({"events", makePart<EventsPart>});

} // namespace
} // namespace tasktrail::report
