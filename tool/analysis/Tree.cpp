// Stores all tasks first, since a parent may follow its children, even in a
// later process. A chain of spawns may be millions long, and a task may have
// millions of children, so the walks keep their stacks in containers that can
// spill.

#include "analysis/Tree.h"
#include "analysis/Display.h"
#include "analysis/TaskStore.h"

using namespace llvm;
using namespace tasktrail;

namespace {

struct Row : StoredTask {
  /// From the target; negative above it.
  int64_t Depth = 0;
  /// From the topmost row.
  uint64_t Level = 0;
  /// If not 0, the row is no task, but stands for this many that are left out.
  uint64_t Gap = 0;
  const records::Process *Proc = nullptr;

  records::Id id() const { return unpackId(Number); }
};

struct EarlierFirst {
  bool operator()(const StoredTask &A, const StoredTask &B) const {
    return std::tie(A.TimeNs, A.Number) < std::tie(B.TimeNs, B.Number);
  }
};

struct ByProcess {
  bool operator()(const StoredTask &A, const StoredTask &B) const {
    uint32_t OfA = unpackId(A.Number).Process, OfB = unpackId(B.Number).Process;
    return OfA != OfB ? OfA < OfB : EarlierFirst()(A, B);
  }
};

std::string indentedId(const Row &Of) {
  constexpr uint64_t MaxIndent = 24;
  return (Of.Depth ? "  " : "> ") +
         std::string(2 * std::min(Of.Level, MaxIndent), ' ') +
         (Of.Gap ? "... " + displayCount(int64_t(Of.Gap)) + " more"
                 : Of.id().str());
}

class Tree final : public Listing<Row> {
public:
  Tree(ListingOptions Options, std::string Target, NearMisses &Close)
      : Listing("tasks", std::move(Options)), Target(std::move(Target)),
        Close(Close) {
    StringRef(this->Target).substr(1).consumeInteger(10, TargetNumber);
    auto Parent = [](const Row &Of) { return unpackId(Of.Parent); };
    field("id", &Row::id, Audience::Scripts);
    field("task", indentedId, Audience::People);
    field("parent", Parent, Audience::Scripts);
    field("depth", &Row::Depth, Audience::Scripts);
    field("job", [this](const Row &Of) { return Read.Tasks.jobName(Of); });
    field("stage", &Row::In);
    timeField("run_ns", &Row::RunNs);
    timeField("compile_ns", &Row::CompileNs);
    processFields();
    field("site", &Row::At);
  }

private:
  struct AllTasks {
    TaskStore Tasks;
    std::optional<StoredTask> TargetById;
    Sorter<StoredTask, ByProcess> TargetsByName;
    /// So a job below one of its own name is listed once. This also ends the
    /// cycles that only a damaged log has.
    IdSet Listed;
    /// The tasks that a walk has yet to list.
    SpillVector<Row> Stack;
  };

  void timeField(const char *Title, uint64_t Row::*Member) {
    field(
        Title,
        [Member](const Row &Of) { return Of.Gap ? Value() : Of.*Member; },
        Unit::Nanoseconds);
  }

  void subscribe(ParserContext &Context) override {
    Context.on<records::Task>(
        [this](const records::Task &Given) { addTask(Given); });
  }

  void complete() override {
    if (Read.TargetById)
      listAround(rowOf(*Read.TargetById, 0, 0));
    else
      while (const StoredTask *Next = Read.TargetsByName.next())
        listAround(rowOf(*Next, 0, 0));
  }

  const records::Process *processOf(const StoredTask &Task) const {
    return Processes.lookup(unpackId(Task.Number).Process);
  }

  Row rowOf(const StoredTask &Task, int64_t Depth, uint64_t Level) const {
    return {Task, Depth, Level, 0, processOf(Task)};
  }

  void addTask(const records::Task &Given) {
    StoredTask Stored = Read.Tasks.add(Given);
    Processes[unpackId(Stored.Number).Process] = Given.Proc;
    if (Given.id().Number == TargetNumber && Given.id().str() == Target)
      Read.TargetById = Stored;
    else if (Given.isJob() && Given.Job->Name == Target)
      Read.TargetsByName.add(Stored);
    else if (Given.isJob() && !Read.TargetById && !Read.TargetsByName.size())
      Close.consider(Given.Job->Name);
  }

  void listAround(Row Of) {
    if (Read.Listed.contains(Of.id()))
      return;
    Of.Level = listAbove(Of);
    listBelow(Of);
  }

  /// Puts up to Most ancestors on the stack, nearest first, and counts them.
  uint64_t stackAncestors(const Row &Of, uint64_t Most) {
    IdSet Seen;
    Seen.insert(Of.id());
    uint64_t Count = 0;
    for (std::optional<StoredTask> Next = Read.Tasks.find(Of.Parent);
         Count != Most && Next && Seen.insert(unpackId(Next->Number));
         Next = Read.Tasks.find(Next->Parent), ++Count)
      Read.Stack.set(Count, rowOf(*Next, -int64_t(Count + 1), 0));
    return Count;
  }

  /// Under --top the chain is shortened, to leave room for the target. Returns
  /// the number of rows.
  uint64_t listAbove(const Row &Of) {
    constexpr uint64_t MostForPeople = 12, Outermost = 2;
    uint64_t Room = Options.Top ? Options.Top - 1 : UINT64_MAX;
    if (Options.Top && Options.ForPeople)
      Room = std::min(Options.Top / 2, MostForPeople);
    // Counting a chain takes as long as listing it, so a gap is made only where
    // it will be seen.
    bool ShowsGap = Options.ForPeople && Options.Sort.empty() &&
                    Room > 2 * Outermost && rows() + Outermost < Options.Top;
    uint64_t Left = stackAncestors(Of, ShowsGap ? UINT64_MAX : Room);
    uint64_t Level = 0;
    for (; Left; ++Level) {
      Row Next = Read.Stack.get(Left - 1);
      if (Level == Outermost && Left > Room - Level)
        Next = {{}, Next.Depth, 0, Left - (Room - Level - 1), Of.Proc};
      Next.Level = Level;
      add(Next);
      Left -= std::max<uint64_t>(Next.Gap, 1);
    }
    return Level;
  }

  void listBelow(const Row &Of) {
    SpillVector<Row> &Stack = Read.Stack;
    Stack.set(0, Of);
    for (uint64_t Height = 1; Height;) {
      Row Next = Stack.get(--Height);
      if (!Read.Listed.insert(Next.id()))
        continue;
      add(Next, /*Pinned=*/!Next.Depth);
      Sorter<StoredTask, EarlierFirst> Children;
      Read.Tasks.forEachChild(Next.Number, [&](StoredTask Each) {
        Each.TimeNs += processOf(Each)->StartUnixNs;
        Children.add(Each);
      });
      Height += Children.size();
      for (uint64_t Slot = Height; const StoredTask *Child = Children.next();)
        Stack.set(--Slot, rowOf(*Child, Next.Depth + 1, Next.Level + 1));
    }
  }

  std::string Target;
  /// If the target reads as an id.
  uint64_t TargetNumber = 0;
  NearMisses &Close;
  DenseMap<uint32_t, const records::Process *> Processes;
  AllTasks Read;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listTree(ListingOptions Options,
                                                 std::string Target,
                                                 NearMisses &Close) {
  return std::make_unique<Tree>(std::move(Options), std::move(Target), Close);
}
