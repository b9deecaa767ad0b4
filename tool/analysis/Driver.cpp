// Wraps each call of a parser, so that one that throws is stopped and counted.

#include "analysis/Driver.h"
#include "analysis/Analysis.h"
#include "support/TempFile.h"
#include <stdexcept>

using namespace llvm;
using namespace tasktrail;

constexpr char ParserFailed[] = "parser_failed";

/// Printers and the report assume that each row has one cell for each column.
static void checkShape(const Table &Given) {
  for (const std::vector<Value> &Row : Given.Rows)
    if (Row.empty() || Row.size() != Given.Columns.size())
      throw std::length_error("a row of its table '" + Given.Name + "' has " +
                              std::to_string(Row.size()) + " cells for " +
                              std::to_string(Given.Columns.size()) +
                              " columns");
}

void Driver::Slot::emit(Output Piece) {
  if (const auto *Rows = std::get_if<Table>(&Piece))
    checkShape(*Rows);
  if (const auto *Part = std::get_if<Section>(&Piece))
    for (const Table &Rows : Part->Tables)
      checkShape(Rows);
  Receive(std::move(Piece));
}

void Driver::Slot::fail(const char *Cause) {
  Stopped = true;
  Records.problem(nullptr, ParserFailed,
                  "parser '" + Driven.name() + "' failed: " + Cause);
}

template <class Call> void Driver::Slot::guarded(Call Step) {
  if (Stopped)
    return;
  try {
    Step();
  } catch (const TempFileError &) {
    throw;
  } catch (const std::bad_alloc &Thrown) {
    // If an outside parser asks for too much memory, the others can go on.
    if (dynamic_cast<Analysis *>(&Driven))
      throw;
    fail(Thrown.what());
  } catch (const std::exception &Thrown) {
    fail(Thrown.what());
  } catch (...) {
    fail("it threw something that is not a std::exception");
  }
}

void Driver::Slot::subscribe(std::string_view Kind, RecordHandler Handle) {
  if (!Starting)
    throw std::logic_error("records can be asked for only in start()");
  Records.subscribe(
      Kind,
      [this, Handle = std::move(Handle)](const void *Given) {
        guarded([&] { Handle(Given); });
      },
      /*KeepsPointers=*/!dynamic_cast<Analysis *>(&Driven));
}

void Driver::Slot::start() {
  Starting = true;
  guarded([&] { Driven.start(*this); });
  Starting = false;
}

void Driver::Slot::finish() {
  guarded([&] {
    for (Output &Piece : Driven.finish())
      emit(std::move(Piece));
  });
  Stopped = true;
}

void Driver::add(Parser &Added, Receiver Receive) {
  Slots.emplace_back(Records, Added,
                     [this, Receive = std::move(Receive)](Output Piece) {
                       if (const auto *Rows = std::get_if<Table>(&Piece))
                         Said.noteShown(*Rows);
                       Receive(std::move(Piece));
                     });
}

bool Driver::failed() const { return Records.problems().count(ParserFailed); }

Error Driver::run(function_ref<Error(Sink &)> Read) {
  Records.watch<Caveat>([this](const Caveat &Given) { Said.add(Given); });
  for (Slot &Each : Slots)
    Each.start();
  if (Error Failed = Read(Records))
    return Failed;
  for (Slot &Each : Slots)
    Each.finish();
  return Error::success();
}
