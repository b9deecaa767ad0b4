// Events, in the order of the log: each thread's are in order of time.

#include "analysis/Events.h"

using namespace tasktrail;
using records::Event;

namespace {

class Events final : public Listing<Event> {
public:
  Events(ListingOptions Options, NameList Kinds)
      : Listing("events", std::move(Options)), Kinds(std::move(Kinds)) {
    field("kind", &Event::Name);
    field("data", &Event::Data, Audience::Scripts);
    field("task", &Event::Task);
    field("job", &Event::Job);
    field("time_ns", &Event::TimeNs, Unit::Nanoseconds);
    field("data_cut", &Event::Cut, Audience::Scripts);
    processFields();
    field("data", &Event::Data, Audience::People);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Event>([this](const Event &Given) {
      if (Kinds.admits(Given.Name))
        add(Given);
    });
  }

  NameList Kinds;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listEvents(ListingOptions Options,
                                                   NameList Kinds) {
  return std::make_unique<Events>(std::move(Options), std::move(Kinds));
}
