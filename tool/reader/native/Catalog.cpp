// Decodes the Catalog chunks.

#include "reader/native/Catalog.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::Tag;

Catalog::Catalog(ChunkFile &File, Sink &Into)
    : File(File), Into(Into), Modules(Into.make<ModuleTable>(Into)) {}

void Catalog::readProcess(Cursor &In, records::Process &Described) {
  Described.Host = Into.save(In.text().Bytes);
  Described.Options = Into.save(In.text().Bytes);
  Described.Arguments.clear();
  for (uint64_t Count = In.number(); Count && In.ok(); --Count)
    Described.Arguments.push_back(Into.save(In.text().Bytes));
}

void Catalog::readSite(Cursor &In) {
  uint32_t Number = In.small();
  SiteEntry Read;
  In.number(); // The kind follows from the records that use the site.
  uint64_t Policy = In.number();
  if (Policy > uint64_t(DuplicatePolicy::Allowed))
    Policy = In.fail();
  Read.Policy = DuplicatePolicy(Policy);
  Read.Module = In.small();
  Read.Line = In.small();
  Read.Column = In.small();
  for (std::string_view *Field :
       {&Read.Rule, &Read.File, &Read.Function, &Read.Macro})
    *Field = Into.save(In.text().Bytes);
  if (In.ok() && Number)
    Sites[Number] = &Into.make<SiteEntry>(Read);
}

void Catalog::readRecord(Cursor &In, records::Process &Described) {
  switch (Tag(In.tag())) {
  case Tag::Process:
    return readProcess(In, Described);
  case Tag::Site:
    return readSite(In);
  case Tag::Module: {
    uint32_t Number = In.small();
    Module Read{Into.save(In.text().Bytes), Into.save(In.text().Bytes),
                Described.StartUnixNs};
    if (In.ok() && Number)
      Modules.Entries[Number] = Read;
    return;
  }
  case Tag::Stage: {
    uint32_t Number = In.small();
    records::Stage Read{Into.save(In.text().marked())};
    if (In.ok() && Number)
      Stages[Number] = &Into.make<records::Stage>(Read);
    return;
  }
  case Tag::Stack: {
    uint32_t Number = In.small(), Wanted = In.small();
    std::string_view Frames = In.frames();
    if (In.ok() && Number)
      Stacks[Number] =
          &Into.make<CallerStack>(Modules, Into.save(Frames), Wanted);
    return;
  }
  default:
    In.fail();
  }
}

void Catalog::read(records::Process &Described) {
  File.forEach(format::ChunkKind::Catalog,
               [&](const Chunk &, std::string_view Bytes) {
                 Cursor In(Bytes);
                 for (; !In.atEnd(); Records += In.ok())
                   readRecord(In, Described);
                 return In.ok();
               });
  for (auto &[Number, Site] : Sites)
    if (const Module *In = Modules.find(Site->Module))
      Site->Object = In->Path;
}

const records::Stack *Catalog::sampleStack(std::string_view Frames) {
  SampleStack *&Known = SampleStacks[Frames];
  if (!Known)
    Known = &Into.make<SampleStack>(Modules, Into.save(Frames));
  return Known;
}

std::string_view Catalog::counter(const Text &Name) {
  auto [Known, Added] = Counters.try_emplace(Name.marked());
  if (Added) {
    Known->second = Into.save(Known->first());
    Into.channel<records::CounterName>()({Known->second});
  }
  return Known->second;
}

void Catalog::addJob(uint64_t Number, uint64_t Task, const Text &Name) {
  if (Number && Number >= File.header().FirstJob)
    Jobs[Number] = &Into.make<records::JobRef>(
        records::JobRef{task(Task), Into.save(Name.marked())});
}
