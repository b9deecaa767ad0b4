// Runs parsers over a log, keeping one's failure from the others.

#ifndef TASKTRAIL_ANALYSIS_DRIVER_H
#define TASKTRAIL_ANALYSIS_DRIVER_H

#include "analysis/Caveats.h"
#include "reader/Log.h"
#include "tasktrail/parser.h"
#include <list>

namespace tasktrail {

/// What records and outputs point to lasts as long as the driver.
class Driver {
public:
  using Receiver = std::function<void(Output)>;

  /// The parser must outlive the run. Receive is given each of its outputs.
  void add(Parser &Added, Receiver Receive);
  /// Starts the parsers, reads the log and finishes them, in the order added.
  /// One that throws gets no more calls, and is a `parser_failed` problem.
  llvm::Error run(Log &From) {
    return run([&](Sink &Into) { return From.read(Into); });
  }
  llvm::Error run(llvm::function_ref<llvm::Error(Sink &)> Read);

  Sink &sink() { return Records; }
  /// Complete by the time that the parsers finish.
  const Caveats &caveats() const { return Said; }
  /// Whether a parser threw.
  bool failed() const;

private:
  class Slot final : public ParserContext {
  public:
    Slot(Sink &Records, Parser &Driven, Receiver Receive)
        : Records(Records), Driven(Driven), Receive(std::move(Receive)) {}
    void start();
    void finish();
    void emit(Output Piece) override;

  private:
    void subscribe(std::string_view Kind, RecordHandler Handle) override;
    template <class Call> void guarded(Call Step);
    void fail(const char *Cause);

    Sink &Records;
    Parser &Driven;
    Receiver Receive;
    bool Starting = false, Stopped = false;
  };

  Sink Records;
  Caveats Said;
  std::list<Slot> Slots;
};

} // namespace tasktrail

#endif
