// Any thread of a job may describe it, so a detail may be read before the job's
// own record or after it. That is why details have a pass of their own.

#include "reader/native/JobDetails.h"
#include "reader/native/Decoder.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

struct JobDetails::Loader : stored::Visitor {
  static constexpr bool WantsLeftovers = true;
  JobDetails &To;
  function_ref<void(uint64_t, uint64_t)> SeeLink;

  uint64_t save(const Text &Given) {
    return Given.Null ? 0 : To.Texts.addText(Given.marked()) + 1;
  }

  using Visitor::visit;
  LLVM_ATTRIBUTE_NOINLINE void visit(const stored::JobDetail &Read) {
    auto Set = [&](Stamped &Field, uint64_t Value) {
      if (Value && Read.Ticks >= Field.Ticks)
        Field = {Value, Read.Ticks};
    };
    Entry &Of = To.Entries[Read.Job];
    Set(Of.Name, save(Read.Name));
    Set(Of.Group, save(Read.Group));
    Set(Of.Link, Read.Link);
    Set(Of.PartOf, Read.PartOf);
    if (SeeLink && Read.Link)
      SeeLink(Read.Job, Read.Link);
  }
};

JobDetails::JobDetails(ChunkFile &File,
                       function_ref<void(uint64_t, uint64_t)> SeeLink) {
  Loader Pass{{}, *this, SeeLink};
  stored::visitAll<format::ChunkKind::Jobs>(File, Pass);
}

void JobDetails::rename(uint64_t Job, std::string_view &Name,
                        std::string_view &Group) {
  const Entry *Of = Entries.find(Job);
  if (Of && Of->Name.Value) {
    Texts.text(Of->Name.Value - 1, LatestName);
    Name = LatestName;
  }
  if (Of && Of->Group.Value) {
    Texts.text(Of->Group.Value - 1, LatestGroup);
    Group = LatestGroup;
  }
}

Joins::Links JobDetails::links(uint64_t Job) {
  const Entry *Of = Entries.find(Job);
  return Of ? Joins::Links{Of->Link.Value, Of->PartOf.Value} : Joins::Links();
}
