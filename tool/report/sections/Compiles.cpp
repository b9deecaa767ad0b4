// What was compiled: by label, and each compile with its job and task.

#include "analysis/Compiles.h"
#include "analysis/Display.h"
#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"

namespace tasktrail::report {
namespace {

constexpr std::string_view NoLabel = "(no label)";

class CompilesPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "compiles"; }

  void start(ParserContext &Context) override {
    Context.on<records::Compile>(
        [this](const records::Compile &Compile) { addCompile(Compile); });
    follow(Context, listCompileGroups({}, CompileGroup::Label),
           [this](const ListedRow &Group) { addLabel(Group); });
  }

private:
  void addCompile(const records::Compile &Compile) {
    std::string_view Label = Compile.Label.value_or(NoLabel);
    bool HasFailed = !Compile.Failure.empty();
    Compiles.add(jobOf(Compile), Compile.TimeNs, Label, Compile.Engine,
                 shortJobName(Compile), taskField(Compile), Compile.WallNs,
                 Compile.CpuNs,
                 HasFailed           ? "failed"
                 : Compile.Running   ? "running"
                 : Compile.Recompile ? "recompile"
                                     : "first",
                 Stored.share(Compile.At),
                 HasFailed ? Value(Compile.Failure) : Value(),
                 isCutShort(Compile));
    if (!HasFailed)
      return;
    ++Failures;
    Failed.addLine((Compile.Job ? excerpt(Compile.Job->Name, 80) + " " : "") +
                   excerpt(Label, 80) + ": " + excerpt(Compile.Failure));
  }

  void addLabel(const ListedRow &Group) {
    std::string_view Label =
        Group["label"].isNull() ? NoLabel : Group.text("label");
    int64_t Count = Group.number("recompiles"),
            Ns = Group.number("recompile_ns");
    Labels.add(Label, Group["engine"], Group["count"], Group["wall_ns"],
               Group["max_ns"], Count, Ns, Stored.share(Group.site("site")));
    Recompiles += Count;
    RecompileNs += Ns;
    if (!Count || Ns <= WorstNs)
      return;
    WorstNs = Ns;
    Worst = "Most of all " + std::string(Group.text("engine")) + " “" +
            excerpt(Label, 80) + "”, with " + counted(Count, "recompile") +
            " in " + displayDuration(Ns);
  }

  void showTables() {
    show({"Compiles", 17},
         writeTable(Labels, {{"Label", Cell::Code, "label",
                              addressOf("Compiles") + "?each-compile=label%3D"},
                             {"Engine", Cell::Text, "engine"},
                             {"Compiles", Cell::Count, "count"},
                             {"Time", Cell::Duration, "wall_ns"},
                             {"Longest", Cell::Duration, "max_ns"},
                             {"Recompiles", Cell::Count, "recompiles"},
                             {"Recompiling", Cell::Duration, "recompile_ns"},
                             {"First at", Cell::Code, "site"}})
             .titled("By label")
             .listing("compiles")
             .sortedBy("Time"));
    std::vector<Heading> Headings{
        {"Label", Cell::Code, "label"},    {"Engine", Cell::Text, "engine"},
        {"Job", Cell::Job, "job_name"},    {"Task", Cell::Id, "task"},
        {"At", Cell::Duration, "start"},   {"Time", Cell::Duration, "wall_ns"},
        {"CPU", Cell::Duration, "cpu_ns"}, {"State", Cell::State, "state"},
        {"Site", Cell::Code, "site"}};
    if (Failures)
      Headings.push_back({"Failure", Cell::Code, "failure"});
    Block Table =
        writeTable(Compiles, Headings).listing("compiles").sortedBy("Time");
    show({"Compiles", 18}, Block(Table).titled("Each compile").findable());
    show(jobPage(30), Table.titled("Compiles"));
  }

  void present() override {
    if (!Compiles.size())
      return;
    showTables();
    if (Failures) {
      Failed.Headline = counted(Failures, "compile") + " failed";
      raise(std::move(Failed));
    }
    if (Recompiles)
      raise({Finding::Level::Note,
             counted(Recompiles, "recompile") + " took " +
                 displayDuration(RecompileNs),
             addressOf("Compiles"),
             {Worst}});
  }

  Store Compiles{
      Stored,
      "compiles",
      {"process job start label engine job_name task wall_ns cpu_ns state "
       "site failure at_least",
       2}};
  Store Labels{
      Stored,
      "labels",
      {"label engine count wall_ns max_ns recompiles recompile_ns site", 1}};
  int64_t Failures = 0, Recompiles = 0, RecompileNs = 0, WorstNs = -1;
  std::string Worst;
  Finding Failed{Finding::Level::Error, "", addressOf("Compiles")};
};

const Registered<PartEntry> Entry({"compiles", makePart<CompilesPart>});

} // namespace
} // namespace tasktrail::report
