// Only a job's or a compile's scope knows its site. Any other task is named by
// its stage, which by default is the place of its spawn.

#include "reader/native/FlowChecks.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

/// A program that goes straight on to its next job leaves no more doubt than a
/// few preemptions would.
constexpr uint64_t NegligibleDoubtNs = 50'000'000;

std::string native::placeOf(const records::Site &At) {
  return std::string(At.File) + ':' + std::to_string(At.Line);
}

static std::string describeScope(Catalog &Names,
                                 std::pair<uint32_t, uint32_t> SiteAndStage) {
  if (const SiteEntry *At = Names.site(SiteAndStage.first))
    return (At->Kind == SiteKind::Job ? "the job at " : "the compile at ") +
           placeOf(*At);
  if (const records::Stage *In = Names.stage(SiteAndStage.second))
    return "a task of the stage " + std::string(In->Name);
  return "a task";
}

void FlowChecks::report(ChunkFile &File, Catalog &Names) const {
  for (const auto &[Where, Seen] : Switches)
    File.problem("unknown_stack_switch",
                 "a thread changed stacks inside " +
                     describeScope(Names, Where) +
                     ", so work may be charged to the wrong job; name the "
                     "function that switches in a 'switches' rule",
                 Seen.Count);
  for (const auto &[Where, Seen] : Jumps)
    if (uint64_t Ns = File.nanoseconds(Seen.Ticks); Ns >= NegligibleDoubtNs)
      File.problem("unseen_longjmp",
                   "code built without the plugin jumped out of " +
                       describeScope(Names, Where) +
                       ", so its time may be off by up to " +
                       Twine(Ns / 1'000'000 + 1) +
                       " ms; build the file with the longjmp or the setjmp "
                       "with the plugin",
                   Seen.Count);
}
