// A parser that counts each job's tasktrail::event records, by kind.

#include <map>
#include <tasktrail/parser.h>

using namespace tasktrail;

class EventCounts : public Parser {
  std::map<std::pair<std::string, std::string>, int> Counts;

  std::string name() const override { return "event-counts"; }

  void start(ParserContext &Context) override {
    Context.on<records::Event>([this](const records::Event &Event) {
      std::string Job(Event.Job ? Event.Job->Name : "(none)");
      ++Counts[{Job, std::string(Event.Name)}];
    });
  }

  std::vector<Output> finish() override {
    Table Result{"events", {{"job"}, {"kind"}, {"count", Column::Unit::Count}}};
    for (const auto &[Key, Count] : Counts)
      Result.Rows.push_back({Key.first, Key.second, Count});
    return {Result};
  }
};

TASKTRAIL_PARSER(EventCounts);
