// tasktrail parse: prints what parsers from outside the project make of a log.

#include "analysis/OutsideParser.h"
#include "cli/ListingCommand.h"

using namespace llvm;
using namespace tasktrail;

static Expected<int> runParsers(const Arguments &Given) {
  if (!Given.has("parser"))
    return usageError("--parser=PATH is missing");
  ListingCommand Listing(Given);
  if (Error Failed = Listing.prepare().takeError())
    return std::move(Failed);
  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();

  Driver Parsers;
  std::vector<std::unique_ptr<Parser>> Loaded;
  for (StringRef Path : Given.all("parser")) {
    if (Error Failed = loadParser(Path).moveInto(Loaded.emplace_back()))
      return std::move(Failed);
    Parsers.add(*Loaded.back(),
                [&](const Output &Piece) { Listing.Out->print(Piece); });
  }
  return Session->run(Parsers);
}

static const Registered<Command> Entry(
    {"parse", "[LOG]", "Print the tables of parsers built outside the project",
     "tasktrail parse --parser=./event-counts.so --format csv",
     withLogFlags({{"parser", "PATH", "A parser's library; may be repeated"},
                   formatFlag()}),
     runParsers});
