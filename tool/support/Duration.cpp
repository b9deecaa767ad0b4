// Works in whole numbers, so that "0.3s" is exactly 300 ms.

#include "support/Duration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

Expected<uint64_t> tasktrail::parseDuration(StringRef Text) {
  constexpr uint64_t Second = 1000000000;
  StringRef Number =
      Text.trim().take_while([](char C) { return isDigit(C) || C == '.'; });
  uint64_t Unit =
      StringSwitch<uint64_t>(Text.trim().drop_front(Number.size()).ltrim())
          .Case("ns", 1)
          .Case("us", 1000)
          .Case("µs", 1000)
          .Case("ms", 1000000)
          .Case("s", Second)
          .Case("m", 60 * Second)
          .Case("min", 60 * Second)
          .Case("h", 3600 * Second)
          .Case("d", 86400 * Second)
          .Default(0);
  auto [Whole, Fraction] = Number.split('.');
  if (!Unit || (Whole.empty() && Fraction.empty()) || Fraction.contains('.'))
    return createStringError(inconvertibleErrorCode(),
                             "expected a number and a unit (ns, us, ms, s, m, "
                             "h or d), as in 250ms or 1.5s");
  uint64_t Ns = 0;
  for (char Digit : Whole)
    Ns = SaturatingMultiplyAdd<uint64_t>(Ns, 10, Unit * (Digit - '0'));
  for (char Digit : Fraction)
    Ns = SaturatingAdd<uint64_t>(Ns, (Unit /= 10) * (Digit - '0'));
  if (Ns > INT64_MAX)
    return createStringError(inconvertibleErrorCode(),
                             "the longest duration is 292 years");
  return Ns;
}
