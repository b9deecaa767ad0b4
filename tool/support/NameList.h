// A flag's list of names, globs and ranges. The syntax, and the one glob
// matcher, are in internal/selection.h, since the runtime's options share them.

#ifndef TASKTRAIL_SUPPORT_NAMELIST_H
#define TASKTRAIL_SUPPORT_NAMELIST_H

#include "internal/selection.h"
#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace tasktrail {

class NameList {
public:
  /// Adds the items of a comma list. Returns what is wrong with it, or null.
  const char *add(std::string_view List) {
    if (const char *Fault = selection::check(List, selection::ListKind::Names))
      return Fault;
    // A name with commas in it, such as a query's text, can be given whole.
    if (!selection::trim(List).empty())
      Names.emplace(List);
    for (std::string_view Item; !(Item = selection::takeItem(List)).empty();)
      if (selection::looksLikeRange(Item) ||
          Item.find_first_of("*?[\\") != Item.npos)
        Patterns.emplace_back(Item);
      else
        Names.emplace(Item);
    return nullptr;
  }

  bool empty() const { return Names.empty(); }

  /// An empty list admits every name.
  bool admits(std::string_view Name) const {
    return empty() || Names.count(Name) ||
           std::any_of(Patterns.begin(), Patterns.end(),
                       [&](const std::string &Pattern) {
                         return selection::itemSelects(Pattern, Name);
                       });
  }

private:
  std::set<std::string, std::less<>> Names;
  std::vector<std::string> Patterns;
};

} // namespace tasktrail

#endif
