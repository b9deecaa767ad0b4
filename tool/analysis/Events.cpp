// Events, in the order of the log: each thread's are in order of time.

#include "analysis/Events.h"
#include "internal/selection.h"

using namespace tasktrail;

namespace {

struct Row : records::Record {
  std::string Kind, Data;
  bool Cut;
};

class Events final : public Listing<Row> {
public:
  Events(ListingOptions Options, std::string Kinds)
      : Listing("events", std::move(Options)), Kinds(std::move(Kinds)) {
    field("kind", &Row::Kind);
    field("data", &Row::Data, Audience::Scripts);
    field("task", &Row::Task);
    field("job", &Row::Job);
    field("time_ns", &Row::TimeNs, Unit::Nanoseconds);
    field("data_cut", &Row::Cut, Audience::Scripts);
    processFields();
    field("data", &Row::Data, Audience::People);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<records::Event>([this](const records::Event &Given) {
      if (Kinds.empty() || selection::selectsName(Kinds, Given.Name))
        add({Given, std::string(Given.Name), std::string(Given.Data),
             Given.Cut});
    });
  }

  std::string Kinds;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listEvents(ListingOptions Options,
                                                   std::string Kinds) {
  return std::make_unique<Events>(std::move(Options), std::move(Kinds));
}
