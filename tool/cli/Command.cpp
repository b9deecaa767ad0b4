// Parses a subcommand's words, and prints its help. llvm::cl would add the
// options of LLVM's own libraries, and on bad usage it exits 1, which here
// means a finding.

#include "cli/Command.h"
#include "analysis/Display.h"
#include "support/NearMisses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace tasktrail;

static const Flag HelpFlag = {"help", "", "Show this text", 'h'};

Error tasktrail::usageError(const Twine &Message) {
  return createStringError(inconvertibleErrorCode(), Message);
}

void tasktrail::tell(const Twine &Message) {
  outs().flush();
  errs() << "tasktrail: " + terminalSafe(Message.str()) + "\n";
  // A failure to write to stderr cannot be reported, and must not change the
  // exit status.
  errs().clear_error();
}

/// Spelling is as in "--top" or "-o".
static Expected<const Flag *> findFlag(const Command &For, StringRef Spelling) {
  auto Matches = [&](const Flag &Known) {
    return Spelling == "--" + Known.Name ||
           (Spelling.size() == 2 && Spelling[1] == Known.Letter);
  };
  if (Matches(HelpFlag))
    return &HelpFlag;
  NearMisses Close(Spelling);
  for (const Flag &Known : For.Flags) {
    if (Matches(Known))
      return &Known;
    Close.consider("--" + Known.Name);
  }
  return usageError("'" + For.Name + "' has no flag '" + Spelling + "'" +
                    Close.suggestion());
}

/// As in -j4, but not in -output, which is a long flag short of a dash.
static bool hasAttachedValue(const Command &For, StringRef Spelling) {
  return Spelling.size() > 2 &&
         any_of(For.Flags,
                [&](const Flag &Known) {
                  return Known.Letter == Spelling[1] &&
                         !Known.ValueName.empty();
                }) &&
         none_of(For.Flags, [&](const Flag &Known) {
           return Known.Name == Spelling.drop_front();
         });
}

static Error checkOperands(const Command &For, ArrayRef<StringRef> Operands) {
  SmallVector<StringRef> Names;
  SplitString(For.Operands, Names);
  llvm::erase(Names, "--");
  std::string Usage =
      ("; usage: tasktrail " + For.Name + " " + For.Operands).str();
  if (Operands.size() < Names.size() && Names[Operands.size()][0] != '[')
    return usageError(Names[Operands.size()].rtrim('.') + " is missing" +
                      Usage);
  if (Operands.size() > Names.size() && !For.Operands.contains("..."))
    return usageError("unexpected '" + Operands[Names.size()] + "'" + Usage);
  // Most commands take the log first, so it is often put first here too.
  if (Operands.size() == 2 && Names.size() == 2 && Names[1] == "[LOG]" &&
      Operands[1] != "-" && !sys::fs::exists(Operands[1]) &&
      sys::fs::exists(Operands[0]))
    return usageError("there is no log '" + Operands[1] + "'" + Usage);
  return Error::success();
}

Expected<Arguments> Arguments::parse(const Command &For,
                                     ArrayRef<const char *> Words) {
  Arguments Parsed;
  bool FlagsEnded = For.Words == Command::Syntax::Raw;
  for (size_t Index = 0; Index != Words.size(); ++Index) {
    StringRef Word = Words[Index];
    if (FlagsEnded || Word.size() < 2 || Word[0] != '-') {
      Parsed.Operands.push_back(Word);
      FlagsEnded |= For.Words == Command::Syntax::FlagsFirst;
      continue;
    }
    if (Word == "--") {
      FlagsEnded = true;
      continue;
    }
    auto [Spelling, Text] = Word.split('=');
    bool Joined = Word.contains('=');
    if (hasAttachedValue(For, Spelling)) {
      Spelling = Word.take_front(2);
      Text = Word.drop_front(2);
      Joined = true;
    }
    Expected<const Flag *> Found = findFlag(For, Spelling);
    if (!Found)
      return Found.takeError();
    bool IsSwitch = (*Found)->ValueName.empty();
    if (IsSwitch && Joined && !(*Found)->SwitchTakesValue)
      return usageError("'" + Word + "': " + Spelling + " takes no value");
    if (!IsSwitch && !Joined) {
      if (++Index == Words.size())
        return usageError(Spelling + " needs a value: " + (*Found)->ValueName);
      Text = Words[Index];
    }
    Parsed.Given.emplace_back((*Found)->Name, Text);
  }
  if (For.Words != Command::Syntax::Raw && !Parsed.has("help"))
    if (Error Failed = checkOperands(For, Parsed.Operands))
      return std::move(Failed);
  return Parsed;
}

std::vector<StringRef> Arguments::all(StringRef Name) const {
  std::vector<StringRef> Values;
  for (auto [Flag, Text] : Given)
    if (Flag == Name)
      Values.push_back(Text);
  return Values;
}

std::optional<StringRef> Arguments::value(StringRef Name) const {
  std::vector<StringRef> Values = all(Name);
  return Values.empty() ? std::nullopt : std::optional(Values.back());
}

Expected<std::optional<uint64_t>> Arguments::number(StringRef Name) const {
  std::optional<StringRef> Text = value(Name);
  if (!Text)
    return std::nullopt;
  uint64_t Number = 0;
  if (Text->getAsInteger(10, Number))
    return usageError("--" + Name + "=" + *Text + ": expected a whole number");
  return Number;
}

void tasktrail::printHelp(const Command &For, raw_ostream &OS) {
  OS << For.Summary << ".\n\nUsage: tasktrail " << For.Name << " [FLAGS]"
     << (For.Operands.empty() ? "" : " ") << For.Operands << "\n";
  if (For.Operands.contains("[LOG]"))
    OS << "\nLOG is a file, a folder of them, or - for standard input.\n"
          "Left out, it is the latest `tasktrail run` in this folder.\n";
  constexpr unsigned FormWidth = 22;
  OS << "\nFlags:\n";
  std::vector<Flag> Flags = For.Flags;
  Flags.push_back(HelpFlag);
  for (const Flag &Each : Flags) {
    std::string Form = "--" + Each.Name;
    if (Each.Letter)
      Form = std::string{'-', Each.Letter} + ", " + Form;
    if (!Each.ValueName.empty())
      Form += "=" + Each.ValueName;
    OS << "  " << left_justify(Form, FormWidth);
    if (Form.size() > FormWidth)
      (OS << "\n").indent(2 + FormWidth);
    OS << " " << Each.Help << "\n";
  }
  OS << "\nExample:\n";
  for (StringRef Line : split(For.Example.rtrim(), '\n'))
    OS << "  " << Line << "\n";
}
