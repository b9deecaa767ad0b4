// Figures are matched by name, so a new listing needs no code to get warnings.

#include "analysis/Caveats.h"
#include "internal/selection.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace tasktrail;

static std::string figureOf(std::string_view Table, std::string_view Field) {
  return (Table + Twine('.') + Field).str();
}

static bool lists(StringRef Globs, std::string_view Figure) {
  return any_of(split(Globs, ' '), [&](StringRef Glob) {
    return selection::matchGlob(Glob, Figure);
  });
}

static bool concerns(const Caveats::Entry &Each, std::string_view Figure) {
  return lists(Each.LowerBounds, Figure) || lists(Each.Doubtful, Figure);
}

void Caveats::add(const Caveat &Given) {
  if (none_of(Entries,
              [&](const Entry &Each) { return Each.Name == Given.Name; }))
    Entries.push_back({std::string(Given.Name), std::string(Given.Detail),
                       std::string(Given.LowerBounds),
                       std::string(Given.Doubtful)});
}

std::vector<const Caveats::Entry *>
Caveats::about(std::string_view Table, std::string_view Field) const {
  std::vector<const Entry *> Found;
  for (const Entry &Each : Entries)
    if (concerns(Each, figureOf(Table, Field)))
      Found.push_back(&Each);
  return Found;
}

bool Caveats::isLowerBound(std::string_view Table,
                           std::string_view Field) const {
  return any_of(Entries, [&](const Entry &Each) {
    return lists(Each.LowerBounds, figureOf(Table, Field));
  });
}

void Caveats::noteShown(const Table &Shown) {
  for (const Column &Each : Shown.Columns)
    ShownFigures.insert(figureOf(Shown.Name, Each.Name));
}

std::vector<const Caveats::Entry *> Caveats::aboutShown() const {
  std::vector<const Entry *> Found;
  for (const Entry &Each : Entries)
    if (ShownFigures.empty() ||
        any_of(ShownFigures, [&](const std::string &Figure) {
          return concerns(Each, Figure);
        }))
      Found.push_back(&Each);
  return Found;
}
