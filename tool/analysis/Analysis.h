// The base of the built-in parsers, whose memory must not grow with the log.

#ifndef TASKTRAIL_ANALYSIS_ANALYSIS_H
#define TASKTRAIL_ANALYSIS_ANALYSIS_H

#include "reader/Sink.h"
#include "tasktrail/parser.h"

namespace tasktrail {

/// A parser that uses no JobRef, text of one, or key of a registration after
/// the call that delivers it. It copies them, and tells jobs apart by their
/// Task. The reader then need not hold every job and key of the log.
class Analysis : public Parser {};

/// As ParserContext::on, but also for the records that a selection leaves out.
/// Asked for in this way, a Census only marks the end of a process, and costs
/// nothing; any other kind makes the reader read the whole log.
template <class Record, class Handler>
void onWholeLog(ParserContext &Context, Handler Handle) {
  Context.subscribe(wholeLog(Record::Kind), handlerOf<Record>(Handle));
}

} // namespace tasktrail

#endif
