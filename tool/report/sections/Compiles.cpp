// What was compiled, by engine and label, and which compiles failed.

#include "analysis/Display.h"
#include "report/sections/Highest.h"
#include "report/sections/Part.h"
#include <map>

namespace tasktrail::report {
namespace {

constexpr size_t MostRows = 5000, MostLabels = 200000;

class CompilesPart final : public Part {
public:
  std::string name() const override { return "compiles"; }

  void start(ParserContext &Context) override {
    Context.on<records::Compile>(
        [this](const records::Compile &Compile) { add(Compile); });
  }

private:
  struct Sum {
    const records::Site *At = nullptr;
    uint64_t Count = 0, Ns = 0, MaxNs = 0;
    uint64_t Recompiles = 0, RecompileNs = 0, NsInNoJob = 0;
  };
  using Entry = std::pair<const std::pair<std::string, std::string>, Sum>;

  void add(const records::Compile &Compile) {
    std::pair Key{std::string(Compile.Engine),
                  excerpt(Compile.Label.value_or("(no label)"))};
    if (Labels.size() >= MostLabels && !Labels.count(Key))
      Key.second = "(labels past the first " + displayCount(MostLabels) + ")";
    Sum &Of = Labels[Key];
    Of.At = Of.At ? Of.At : Compile.At;
    ++Of.Count;
    Of.Ns += Compile.WallNs;
    Of.MaxNs = std::max(Of.MaxNs, Compile.WallNs);
    Of.Recompiles += Compile.Recompile;
    Of.RecompileNs += Compile.Recompile ? Compile.WallNs : 0;
    Of.NsInNoJob += Compile.Job ? 0 : Compile.WallNs;
    if (Compile.Failure.empty())
      return;
    ++Failures;
    Failed.addLine((Compile.Job ? std::string(Compile.Job->Name) + " " : "") +
                   Key.second + ": " + excerpt(Compile.Failure));
  }

  void raiseRecompiles() {
    Highest<const Entry *> Worst(1);
    uint64_t Count = 0, Ns = 0;
    for (const Entry &Each : Labels) {
      Count += Each.second.Recompiles;
      Ns += Each.second.RecompileNs;
      if (Each.second.Recompiles && Worst.admits(Each.second.RecompileNs))
        Worst.add(Each.second.RecompileNs, &Each);
    }
    for (const Entry *Each : Worst.take())
      raise({Finding::Level::Note,
             counted(Count, "recompile") + " took " +
                 displayDuration(int64_t(Ns)),
             addressOf("Compiles"),
             {"Most of all " + Each->first.first + " “" +
              excerpt(Each->first.second, 80) + "”, with " +
              counted(Each->second.Recompiles, "recompile") + " in " +
              displayDuration(int64_t(Each->second.RecompileNs))}});
  }

  void present() override {
    if (Labels.empty())
      return;
    Highest<const Entry *> Costliest(MostRows);
    for (const Entry &Each : Labels)
      if (Costliest.admits(Each.second.Ns))
        Costliest.add(Each.second.Ns, &Each);
    TableBuilder Table({{"Label", Cell::Code},
                        {"Engine"},
                        {"Compiles", Cell::Count},
                        {"Time", Cell::Duration},
                        {"Longest", Cell::Duration},
                        {"Recompiles", Cell::Count},
                        {"Recompiling", Cell::Duration},
                        {"In no job", Cell::Duration},
                        {"First at", Cell::Code}});
    for (const Entry *Each : Costliest.take()) {
      const auto &[Key, Of] = *Each;
      Table.add({Key.second, Key.first, Of.Count, Of.Ns, Of.MaxNs,
                 Of.Recompiles, Of.RecompileNs, Of.NsInNoJob,
                 Of.At ? Value(displayLocation(*Of.At)) : Value()});
    }
    constexpr unsigned TimeColumn = 3;
    show({"Compiles", 17},
         Table.take("By label")
             .set("sort", TimeColumn)
             .showing(
                 MostRows, Labels.size(), "labels",
                 "the costliest; `tasktrail compiles` lists every compile"));
    if (Failures) {
      Failed.Headline = counted(Failures, "compile") + " failed";
      raise(std::move(Failed));
    }
    raiseRecompiles();
  }

  std::map<std::pair<std::string, std::string>, Sum> Labels;
  uint64_t Failures = 0;
  Finding Failed{Finding::Level::Error, "", addressOf("Compiles")};
};

const Registered<PartEntry> Entry({"compiles", makePart<CompilesPart>});

} // namespace
} // namespace tasktrail::report
