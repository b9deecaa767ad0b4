// How each rule fared in all the files, and the report on that.

#ifndef TASKTRAIL_SCAN_RULEREPORT_H
#define TASKTRAIL_SCAN_RULEREPORT_H

#include "support/NearMisses.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace tasktrail::scan {

/// A place in a source or rules file.
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  std::string str() const;
  bool operator<(const Location &Other) const {
    return std::tie(File, Line, Column) <
           std::tie(Other.File, Other.Line, Other.Column);
  }
};

/// One name in a rule.
struct NameUse {
  std::string Text;
  /// It is to be a map, a variable or a table, and not a function.
  bool IsStore = false;
  bool IsDeclared = false;
  /// The declared names that are closest to Text.
  NearMisses Close;
};

/// A value in a rule that starts from a parameter or a global.
struct ValueUse {
  std::string Text;
  bool IsFound = false;
  /// The parameters that the matched functions do have.
  std::set<std::string> Parameters;
  bool IsGlobal = false;
};

struct RuleUse {
  std::string Title;
  /// A rule of a preset, or an annotation, is no fault if it has no site.
  bool IsOptional = false;
  std::set<Location> Sites;
  std::map<Location, NameUse> Names;
  std::map<Location, ValueUse> Values;
};

struct RuleReport {
  /// By where each is written.
  std::map<Location, RuleUse> Rules;
  /// Faults in the rules files themselves.
  std::map<Location, std::string> Faults;
  /// What works as it is written, but may not be what was meant.
  std::map<Location, std::string> Advice;

  void merge(RuleReport Other);
  /// Lists up to \p SiteLimit sites of each rule. Returns the count of errors.
  /// A rule for one of \p Likely may have its sites in code that is built
  /// elsewhere, so having none here is only a warning.
  size_t print(llvm::raw_ostream &OS, size_t SiteLimit,
               const std::set<std::string> &Likely) const;
};

} // namespace tasktrail::scan

#endif
