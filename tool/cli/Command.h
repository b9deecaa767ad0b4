// A subcommand: its flags, its help and what it runs.

#ifndef TASKTRAIL_CLI_COMMAND_H
#define TASKTRAIL_CLI_COMMAND_H

#include "reader/Registered.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace tasktrail {

enum ExitStatus : int { ExitDone = 0, ExitFinding = 1, ExitBadInput = 2 };

struct Flag {
  /// Without its dashes.
  std::string Name;
  /// What the help calls its value; empty for a switch.
  std::string ValueName;
  std::string Help;
  /// The one-letter form, or 0.
  char Letter = 0;
  /// A switch that may also be written as in "--dry-run=0".
  bool SwitchTakesValue = false;
};

class Arguments;

/// Add one with a static `Registered<Command>`.
struct Command {
  enum class Syntax : uint8_t {
    /// Flags may stand anywhere before a "--".
    Mixed,
    /// The first operand ends the flags.
    FlagsFirst,
    /// Every word is an operand, even "--help".
    Raw,
  };

  llvm::StringRef Name;
  /// As in "KEY [LOG]". Brackets and "..." say how many there may be.
  llvm::StringRef Operands;
  /// One line, with no full stop.
  llvm::StringRef Summary;
  /// A command line, and perhaps what it prints.
  llvm::StringRef Example;
  std::vector<Flag> Flags;
  /// Returns the exit status. An error is printed, and is ExitBadInput.
  llvm::Expected<int> (*Run)(const Arguments &);
  Syntax Words = Syntax::Mixed;
};

class Arguments {
public:
  static llvm::Expected<Arguments> parse(const Command &For,
                                         llvm::ArrayRef<const char *> Words);

  bool has(llvm::StringRef Name) const { return !all(Name).empty(); }
  /// The last value given.
  std::optional<llvm::StringRef> value(llvm::StringRef Name) const;
  std::vector<llvm::StringRef> all(llvm::StringRef Name) const;
  /// Fails, naming the flag, if its value is not a whole number.
  llvm::Expected<std::optional<uint64_t>> number(llvm::StringRef Name) const;

  /// Each is followed by a NUL.
  std::vector<llvm::StringRef> Operands;

private:
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Given;
};

void printHelp(const Command &For, llvm::raw_ostream &OS);

llvm::Error usageError(const llvm::Twine &Message);
/// Prints a line on stderr, after "tasktrail: ". It is made safe for a
/// terminal.
void tell(const llvm::Twine &Message);

} // namespace tasktrail

#endif
