// tasktrail scan: hands over to the program that links Clang.

#include "cli/Command.h"
#include "cli/Installation.h"
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

static Expected<int> scan(const Arguments &Given) {
  if (!Given.has("build"))
    return usageError("give the folder of compile_commands.json, as -p BUILD");
  if (Error Bad = Given.number("jobs").takeError())
    return std::move(Bad);

  std::vector<std::string> Words = {installedPath("libexec/tasktrail-scan"),
                                    "--compiler=" + matchingCompiler(),
                                    "--include=" + installedPath("include")};
  for (StringRef Name : {"build", "jobs", "rules", "headers"})
    for (StringRef Value : Given.all(Name))
      Words.push_back(("--" + Name + "=" + Value).str());
  if (Given.has("all-sites"))
    Words.emplace_back("--all-sites");
  Words.emplace_back("--");
  Words.insert(Words.end(), Given.Operands.begin(), Given.Operands.end());

  std::vector<char *> Pointers(Words.size() + 1);
  for (size_t I = 0; I != Words.size(); ++I)
    Pointers[I] = Words[I].data();
  execv(Pointers[0], Pointers.data());
  return usageError("cannot run " + Words[0] + ": " + strerror(errno));
}

static const Registered<Command> Entry(
    {"scan",
     "[PATH...]",
     "Check the rules against a build's sources, and propose new ones",
     "tasktrail scan -p build >> .tasktrail",
     {{"build", "BUILD", "The folder that holds compile_commands.json", 'p'},
      {"jobs", "N", "Parse this many files at once; by default, one per core",
       'j'},
      {"rules", "FILE", "Check this file, not each source's own rules"},
      {"headers", "PATH",
       "Propose for all of a library's headers here, called or not"},
      {"all-sites", "", "List every site of a rule, not the first few"}},
     scan});
