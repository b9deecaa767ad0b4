// The units are those of the recording options, but here one is required.

#include "support/Duration.h"
#include "internal/typed_text.h"

using namespace llvm;

Expected<uint64_t> tasktrail::parseDuration(StringRef Text) {
  typed::Quantity Given(Text);
  uint64_t Ns = 0;
  if (Given.Unit.empty() || !Given.toNanoseconds(Ns))
    return createStringError(inconvertibleErrorCode(),
                             "expected a number and a unit (ns, us, ms, s, m, "
                             "h or d), as in 250ms or 1.5s, up to 292 years");
  return Ns;
}
