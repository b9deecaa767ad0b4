// A header is "VERSION-TRACE-SPAN-FLAGS", in lower-case hexadecimal digits. A
// later version than 00 may go on after another dash.

#include "tasks/Traces.h"

namespace tasktrail::rt {

using format::TraceContext;

/// The digits of the version, the trace's two halves, the span and the flags.
constexpr uint8_t HeaderDigits[] = {2, 16, 16, 16, 2};
static bool followsDash(size_t Field) { return Field != 0 && Field != 2; }

static bool parseTraceParent(const Text &Header, TraceContext &Parsed) {
  if (Header.Size < TraceParentSize)
    return false;
  const char *Next = Header.Data;
  uint64_t Fields[std::size(HeaderDigits)];
  for (size_t Field = 0; Field != std::size(Fields); ++Field) {
    if (followsDash(Field) && *Next++ != '-')
      return false;
    uint64_t Value = 0;
    for (const char *End = Next + HeaderDigits[Field]; Next != End; ++Next) {
      unsigned Digit = *Next - '0', Letter = *Next - 'a';
      if (Digit > 9 && Letter > 5)
        return false;
      Value = Value << 4 | (Digit > 9 ? Letter + 10 : Digit);
    }
    Fields[Field] = Value;
  }
  auto [Version, High, Low, Span, Flags] = Fields;
  Parsed = {High, Low, Span,
            (Flags & (TraceContext::Sampled | TraceContext::RandomId)) |
                TraceContext::Joined | TraceContext::Remote};
  return Version != 0xff && (High | Low) && Span &&
         (Header.Size == TraceParentSize || (Version && *Next == '-'));
}

Text joinTrace(Token Job, JobSlot *Slot, uint64_t OuterJob, const Text &Header,
               TraceContext &Caller) {
  // A job that is not logged has no span, so it passes its caller's on.
  TraceContext Own = Job.task() ? newTraceOf(Job.job()) : TraceContext{};
  Text Stored;
  if (parseTraceParent(Header, Caller) || readJobTrace(OuterJob, Caller)) {
    Own = {Caller.High, Caller.Low, Own.Span ? Own.Span : Caller.Span,
           Caller.Flags & ~TraceContext::Remote};
    Stored = {reinterpret_cast<const char *>(&Caller), format::StoredTraceSize};
  }
  if (Slot)
    Slot->setTrace(Own);
  return Stored;
}

bool writeTraceParent(uint64_t Job, char *Header) {
  TraceContext Own;
  if (!readJobTrace(Job, Own))
    return false;
  const uint64_t Fields[] = {0, Own.High, Own.Low, Own.Span, Own.Flags};
  for (size_t Field = 0; Field != std::size(Fields); ++Field) {
    if (followsDash(Field))
      *Header++ = '-';
    for (unsigned Left = HeaderDigits[Field]; Left--;)
      *Header++ = "0123456789abcdef"[Fields[Field] >> 4 * Left & 15];
  }
  return true;
}

} // namespace tasktrail::rt
