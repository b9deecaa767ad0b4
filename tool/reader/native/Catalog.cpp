// Decodes the Catalog chunks.

#include "reader/native/Catalog.h"
#include "reader/Joins.h"
#include "reader/native/Decoder.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

struct Catalog::Loader : stored::Visitor {
  Catalog &To;
  Sink &Into;
  records::Process &Described;

  void visit(const stored::Process &Read) {
    Described.Host = Into.save(Read.Host.Bytes);
    Described.Options = Into.save(Read.Options.Bytes);
    Described.Arguments.clear();
    for (std::string_view Argument : Read.Arguments)
      Described.Arguments.push_back(Into.save(Argument));
  }

  void visit(const stored::Module &Read) {
    if (Read.Number)
      To.Modules.Entries[Read.Number] = {Into.save(Read.Path.Bytes),
                                         Into.save(Read.BuildId.Bytes),
                                         Described.StartUnixNs};
    else
      To.Loaded.push_back(Into.save(Read.Path.Bytes));
  }

  void visit(const stored::Site &Read) {
    if (!Read.Number)
      return;
    SiteEntry &Made = To.Sites.define(Read.Number, Into.make<SiteEntry>());
    Made.Kind = SiteKind(Read.Kind);
    Made.Flags = Read.Flags;
    // A policy from a later release is at least a duplicate to report.
    if (Read.Policy <= uint32_t(DuplicatePolicy::Allowed))
      Made.Policy = DuplicatePolicy(Read.Policy);
    Made.Module = Read.Module;
    Made.Line = Read.Line;
    Made.Column = Read.Column;
    Made.Rule = Into.save(Read.Rule.Bytes);
    Made.File = Into.save(Read.File.Bytes);
    Made.Function = Into.save(Read.Function.Bytes);
    Made.Macro = Into.save(Read.Macro.Bytes);
  }

  void visit(const stored::ThreadName &Read) {
    if (Into.wants<records::ThreadName>())
      To.ThreadNames.push_back({Read.System, Into.save(Read.Name.Bytes)});
  }

  void visit(const stored::Stage &Read) {
    if (Read.Number)
      To.Stages.define(Read.Number, Into.make<records::Stage>(records::Stage{
                                        Into.save(Read.Name.marked())}));
  }

  void visit(const stored::Stack &Read) {
    if (Read.Number)
      To.Stacks.define(Read.Number,
                       Into.make<CallerStack>(
                           To.Modules, Into.save(Read.Frames), Read.Wanted));
  }
};

Catalog::Catalog(ChunkFile &File, Sink &Into)
    : Jobs(File, *this, Into), File(File), Into(Into),
      Modules(Into.make<ModuleTable>(Into)) {}

void Catalog::read(records::Process &Described) {
  Loader Pass{{}, *this, Into, Described};
  Records = stored::visitAll<format::ChunkKind::Catalog>(File, Pass).Records;
  for (auto &[Number, Site] : Sites.all())
    if (const Module *In = Modules.find(Site->Module))
      Site->Object = In->Path;
}

const records::Stack *Catalog::sampleStack(std::string_view Frames) {
  SampleStack *&Known = SampleStacks[Frames];
  if (!Known)
    Known = &Into.make<SampleStack>(Modules, Into.save(Frames));
  return Known;
}

const std::string_view &Catalog::counter(const Text &Name) {
  auto [Known, Added] = Counters.try_emplace(Name.marked());
  if (Added) {
    Known->second = Into.save(Known->first());
    Into.channel<records::CounterName>()({Known->second});
  }
  return Known->second;
}

records::Id Catalog::joinedParent(uint64_t Task, uint64_t Named,
                                  uint64_t Job) const {
  const Joins &Joined = *Into.Joined;
  if (isContinued(Task))
    return Joined.ancestorsTask(Proc->Index, Task);
  if (records::Id Above = Joined.parentOfPart({Proc->Index, Job}, Task))
    return Above;
  if (isWorker(Task) || !Named)
    return task(0);
  return task(Named) ? task(Named) : Joined.ancestorsTask(Proc->Index, Named);
}
