// tasktrail flags: what to add to a compiler's command line.

#include "cli/Command.h"
#include "cli/Installation.h"
#include "cli/RulesStamp.h"
#include "cli/Shell.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace tasktrail;

static Expected<int> printFlags(const Arguments &Given) {
  bool Compile = Given.has("compile"), Link = Given.has("link");
  if (Given.has("compiler")) {
    if (Compile || Link || Given.has("static") || Given.has("target"))
      return usageError("--compiler cannot be combined with other flags");
    outs() << matchingCompiler() << "\n";
    return ExitDone;
  }
  StringRef Target = Given.value("target").value_or("");
  Expected<std::vector<std::string>> Linking =
      linkFlags(Target, Given.has("static"));
  if (!Linking)
    return Linking.takeError();
  std::vector<std::string> Words;
  if (!Target.empty())
    Words.push_back(("--target=" + Target).str());
  if (Compile || !Link)
    append_range(Words, compileFlags(nearbyRulesFiles()));
  if (Link || !Compile)
    append_range(Words, *Linking);
  outs() << join(map_range(Words, escapeForShell), " ") << "\n";
  return ExitDone;
}

static const Registered<Command> Entry(
    {"flags",
     "",
     "Print the flags to build with",
     "$(tasktrail flags --compiler) engine.cpp -o engine $(tasktrail flags)",
     {{"compile", "", "Only the flags for compiling"},
      {"link", "", "Only the flags for linking"},
      {"static", "", "Link the runtime statically, as -static needs"},
      {"target", "TRIPLE", "Build for another architecture: aarch64-linux-gnu"},
      {"compiler", "", "The path of the clang++ that the plugin is for"}},
     printFlags});
