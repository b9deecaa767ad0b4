// Finds the subcommand and runs it.

#include "cli/Command.h"
#include "cli/Installation.h"
#include "support/NearMisses.h"
#include "support/TempFile.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Signals.h"
#include <new>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

static void printOverview(raw_ostream &OS) {
  OS << "Records what a C++ program registers, spawns and compiles, and reads "
        "the log.\n\nUsage: tasktrail COMMAND [FLAGS]\n\nCommands:\n";
  for (const Command &Each : Registered<Command>::all())
    OS << "  " << left_justify(Each.Name, 11) << " " << Each.Summary << "\n";
  OS << "\nExample:\n"
        "  tasktrail c++ engine.cpp -o engine\n"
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

/// Allocates nothing. LLVM calls it too, for its containers that use malloc.
[[noreturn]] static void exitOutOfMemory(void *, const char *, bool) {
  // This removes a half-written export.
  sys::RunInterruptHandlers();
  errs() << "tasktrail: error: out of memory\n";
  _exit(ExitBadInput);
}

/// Running out of memory or of temporary space is an error like any other.
static Expected<int> dispatchOrRunOut(ArrayRef<const char *> Words) {
  install_bad_alloc_error_handler(exitOutOfMemory);
  try {
    return dispatch(Words);
  } catch (const std::bad_alloc &) {
    exitOutOfMemory(nullptr, nullptr, false);
  } catch (const TempFileError &Failed) {
    sys::RunInterruptHandlers();
    return usageError(Failed.what());
  }
}

int main(int Count, const char **Words) {
  Expected<int> Status = dispatchOrRunOut(ArrayRef(Words, Count).drop_front());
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
