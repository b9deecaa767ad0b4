// Connects a listing to its flags, its log and its printer.

#include "cli/ListingCommand.h"

using namespace llvm;
using namespace tasktrail;

constexpr uint64_t DefaultTextRows = 50;

Flag tasktrail::formatFlag() {
  return {"format", "FORMAT", "text (the default), jsonl or csv"};
}

std::vector<Flag> tasktrail::withListingFlags(std::vector<Flag> Own) {
  Own.insert(Own.end(),
             {formatFlag(),
              {"sort", "FIELD", "Largest numbers first, or text in order"},
              {"reverse", "", "Sort the other way"},
              {"top", "N",
               "The first N rows, or 0 for all; text shows " +
                   std::to_string(DefaultTextRows)}});
  return Own;
}

std::vector<Flag> tasktrail::withLogListingFlags(std::vector<Flag> Own) {
  return withLogFlags(withListingFlags(std::move(Own)));
}

Expected<ListingOptions> ListingCommand::prepare() {
  StringRef Format = Given.value("format").value_or("text");
  if (Format == "text")
    Out = textPrinter(Headings);
  else if (Format == "jsonl")
    Out = jsonlPrinter();
  else if (Format == "csv")
    Out = csvPrinter();
  else
    return usageError("--format=" + Format + ": expected text, jsonl or csv");

  Expected<std::optional<uint64_t>> Top = Given.number("top");
  if (!Top)
    return Top.takeError();
  ListingOptions Options;
  Options.ForPeople = Format == "text";
  Options.Follows = Given.has("follow");
  for (StringRef Whole : {"sort", "by"})
    if (Options.Follows && Given.has(Whole))
      return usageError("--" + Whole +
                        " needs every row, so it does not go with "
                        "--follow; `tasktrail top` shows sums as they change");
  Options.Top = Top->value_or(
      Options.ForPeople && !Options.Follows ? DefaultTextRows : 0);
  Options.Sort = Given.value("sort").value_or("");
  Options.Borrow = [this](const Output &Piece) { Out->print(Piece); };
  if (Format == "jsonl")
    Options.PrintJsonLines = Printer::printText;
  Options.Reverse = Given.has("reverse");
  if (Options.Reverse && Options.Sort.empty())
    return usageError("--reverse needs --sort");
  return Options;
}

namespace {

/// For a listing that asks for no records.
class NoLog final : public ParserContext {
public:
  explicit NoLog(Printer &To) : To(To) {}
  void emit(Output Piece) override { To.print(Piece); }

private:
  void subscribe(std::string_view, RecordHandler) override {}
  Printer &To;
};

} // namespace

Expected<int> ListingCommand::listLog(size_t Operand, ListingMaker Make) {
  Expected<ListingOptions> Options = prepare();
  if (!Options)
    return Options.takeError();
  Expected<LogSession> Session = LogSession::open(Given, Operand);
  if (!Session)
    return Session.takeError();
  Options->Merged = Session->isMerged();
  Within = Session->selectionText().empty() ? "" : " in the selection";

  Driver Parsers;
  std::unique_ptr<ListingBase> Made = Make(*Options);
  // All rows have the same fields, so the counters of later processes must be
  // known before the first row is printed.
  if (Made->hasCounters() && !Options->Follows &&
      (Options->Merged || Made->lacksSortField()))
    if (Error Failed = Session->survey<records::CounterName>(
            [&](const records::CounterName &Found) {
              Made->addCounter(Found.Name);
            },
            /*Selected=*/true))
      return std::move(Failed);
  if (Error Failed = Made->checkSort())
    return std::move(Failed);

  Session->HasEnough = [&] {
    return Options->Top && Made->rows() >= Options->Top;
  };
  Session->ExpectsJobs = IsOfJobs;
  Session->BeforeWarnings = PrintFooter;
  Parsers.add(*Made, [&](const Output &Piece) { Out->print(Piece); });
  Expected<int> Status = Session->run(Parsers);
  Rows = Made->rows();
  if (Status && Parsers.failed())
    return usageError("the listing is incomplete");
  return Status;
}

Error ListingCommand::listAlone(bool ManyFiles, ListingMaker Make) {
  Expected<ListingOptions> Options = prepare();
  if (!Options)
    return Options.takeError();
  Options->Merged = ManyFiles;
  std::unique_ptr<ListingBase> Made = Make(*Options);
  if (Error Failed = Made->checkSort())
    return Failed;
  NoLog Context(*Out);
  Made->start(Context);
  for (const Output &Piece : Made->finish())
    Out->print(Piece);
  Rows = Made->rows();
  return Error::success();
}
