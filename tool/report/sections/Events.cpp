// The program's own events: how many of each kind, opening to the first few.

#include "report/sections/Part.h"
#include <map>

namespace tasktrail::report {
namespace {

constexpr size_t MostKinds = 200, MostOfEachKind = 100;

class EventsPart final : public Part {
public:
  std::string name() const override { return "events"; }

  void start(ParserContext &Context) override {
    Context.on<records::Event>([this](const records::Event &Event) {
      ++Total;
      std::string Name = excerpt(Event.Name);
      if (Kinds.size() == MostKinds && !Kinds.count(Name))
        return;
      Kind &Seen = Kinds[Name];
      if (++Seen.Count <= MostOfEachKind)
        Seen.First.add({Event.TimeNs, Event.Job, excerpt(Event.Data)});
    });
  }

private:
  struct Kind {
    uint64_t Count = 0;
    TableBuilder First{{{"At", Cell::Duration}, {"Job"}, {"Data", Cell::Code}}};
  };

  void present() override {
    const char *Rest = "the first; `tasktrail events` lists them all";
    TableBuilder Table({{"Kind"}, {"Events", Cell::Count}});
    uint64_t Counted = 0;
    for (auto &[Name, Seen] : Kinds) {
      Counted += Seen.Count;
      Table.add({Name, Seen.Count},
                {Seen.First.take("")
                     .showing(MostOfEachKind, Seen.Count, "events", Rest)
                     .take()});
    }
    if (Total)
      show({"Events", 81},
           Table.take("").showing(Counted, Total, "events",
                                  "those of the first " +
                                      counted(MostKinds, "kind")));
  }

  std::map<std::string, Kind> Kinds;
  uint64_t Total = 0;
};

const Registered<PartEntry> Entry({"events", makePart<EventsPart>});

} // namespace
} // namespace tasktrail::report
