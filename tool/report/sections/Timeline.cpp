// Every span of the log, for the timeline of all threads and for each job's.
//
// A span is stored in its job's scope and in the scope (0, 0) of the whole log.
// Within a scope, spans are in classes by length, longest first, and then in
// order of start. So the page can load what is long enough to see in any view
// (page/spans.js), and Shading tells it how busy the rest kept each thread.

#include "reader/torch/Records.h"
#include "report/sections/Part.h"
#include "report/sections/Shading.h"
#include "llvm/ADT/bit.h"

namespace tasktrail::report {
namespace {

struct Span {
  const char *Kind;
  uint32_t Thread;
  uint64_t WallNs;
  const records::Site *At = nullptr;
  /// The part that shades its lane.
  uint64_t BusyNs = 0;
  /// It had not ended when the log did.
  bool Open = false;
};

class TimelinePart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "timeline"; }

  void start(ParserContext &Context) override {
    Context.on<records::Slice>([this](const records::Slice &Slice) {
      const records::Task *Task = Slice.Owner;
      bool IsJob = Task && Task->isJob();
      add(Slice,
          {IsJob ? "job" : "task", Slice.Thread, Slice.WallNs,
           Task ? Task->At : nullptr, Slice.RunNs, Slice.Running},
          IsJob ? SharedText() : Stored.share(Task ? Task->In : nullptr));
    });
    Context.on<records::Compile>([this](const records::Compile &Compile) {
      add(Compile,
          {"compile", Compile.Thread, Compile.SpanNs, Compile.At, 0,
           Compile.Running},
          excerpt(Compile.Label.value_or(Compile.Engine), 100));
    });
    Context.on<records::CompileWait>([this](records::CompileWait Wait) {
      Wait.TimeNs -= std::min(Wait.TimeNs, Wait.WaitNs);
      add(Wait, {"wait", Wait.Thread, Wait.WaitNs}, "for a compile");
    });
    Context.on<records::Wait>([this](const records::Wait &Wait) {
      add(Wait, {"blocked", Wait.Thread, Wait.WallNs, Wait.At, 0, Wait.Running},
          Stored.share(Wait.Name));
    });
    Context.on<torch::Phase>([this](const torch::Phase &Phase) {
      add(Phase, {"phase", Phase.Thread, Phase.WallNs},
          excerpt(Phase.Name, 100));
    });
    Context.on<records::Census>([this](const records::Census &End) {
      From = std::min(From, int64_t(Stored.originOf(*End.Proc) + End.StartNs));
    });
  }

private:
  template <class Text>
  void add(const records::Record &At, const Span &Added, const Text &Name) {
    auto Start = int64_t(Stored.originOf(*At.Proc) + At.TimeNs);
    From = std::min(From, Start);
    To = std::max(To, int64_t(Start + Added.WallNs));
    records::Id Job = jobOf(At);
    Common.reset().add(-(llvm::bit_width(Added.WallNs) / 3), Start,
                       Added.WallNs, Added.BusyNs, Job, Stored.share(At.Proc),
                       Added.Thread, Stored.share(Added.Kind), taskField(At),
                       Name, shortJobName(At), Stored.share(Added.At),
                       Added.Open);
    Spans.add(records::Id(), Common);
    if (Job)
      Spans.add(Job, Common);
  }

  void present() override {
    if (!Spans.size())
      return;
    Shading Busy(Spans);
    Spans.write({&Busy});
    Busy.Summaries.write();
    show({"Timeline", 30},
         Block("timeline", "").set("from", From).set("to", To));
    show(jobPage(20),
         Block("timeline", "Timeline").set("from", From).set("to", To));
  }

  Store Spans{Stored,
              "spans",
              {"scope_process scope_job size start length busy process job "
               "process_name thread kind task name job_name site open",
               4, 0, 2 * SpillBudget}};
  Row Common;
  int64_t From = INT64_MAX, To = INT64_MIN;
};

const Registered<PartEntry> Entry({"timeline", makePart<TimelinePart>});

} // namespace
} // namespace tasktrail::report
