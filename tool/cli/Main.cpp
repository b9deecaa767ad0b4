// Finds the subcommand and runs it.

#include "analysis/NearMisses.h"
#include "cli/Command.h"
#include "cli/Installation.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace tasktrail;

static void printOverview(raw_ostream &OS) {
  OS << "Records what a C++ program registers, spawns and compiles, and reads "
        "the log.\n\nUsage: tasktrail COMMAND [FLAGS]\n\nCommands:\n";
  for (const Command &Each : Registered<Command>::all())
    OS << "  " << left_justify(Each.Name, 11) << " " << Each.Summary << "\n";
  OS << "\nExample:\n"
        "  clang++ engine.cpp -o engine $(tasktrail flags)\n"
        "  tasktrail run -- ./engine\n"
        "  tasktrail jobs --sort compile\n\n"
        "`tasktrail COMMAND --help` says more.\n";
}

static Expected<const Command *> findCommand(StringRef Name) {
  NearMisses Close(Name);
  for (const Command &Each : Registered<Command>::all()) {
    if (Each.Name == Name)
      return &Each;
    Close.consider(Each.Name);
  }
  return usageError("there is no command '" + Name + "'" + Close.suggestion());
}

static Expected<int> dispatch(ArrayRef<const char *> Words) {
  if (Words.empty()) {
    printOverview(errs());
    return ExitBadInput;
  }
  StringRef First = Words.front();
  if (First == "--version") {
    outs() << "tasktrail " << versionText() << "\n";
    return ExitDone;
  }
  bool Help = First == "help" || First == "--help" || First == "-h";
  if (Help && Words.size() == 1) {
    printOverview(outs());
    return ExitDone;
  }
  Expected<const Command *> Found = findCommand(Words[Help ? 1 : 0]);
  if (!Found)
    return Found.takeError();
  if (!Help) {
    Expected<Arguments> Given = Arguments::parse(**Found, Words.drop_front());
    if (!Given)
      return Given.takeError();
    if (!Given->has("help"))
      return (*Found)->Run(*Given);
  }
  printHelp(**Found, outs());
  return ExitDone;
}

int main(int Count, const char **Words) {
  Expected<int> Status = dispatch(ArrayRef(Words, Count).drop_front());
  outs().flush();
  if (std::error_code Failed = outs().error()) {
    outs().clear_error();
    tell("cannot write the output: " + Failed.message());
    consumeError(Status.takeError());
    return ExitBadInput;
  }
  if (Status)
    return *Status;
  tell("error: " + toString(Status.takeError()));
  return ExitBadInput;
}
