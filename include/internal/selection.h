// The comma lists that the options stages, jobs, seconds and ranks take.
//
// Lists are kept as text and walked on each use, so nothing is allocated.

#ifndef TASKTRAIL_SELECTION_H
#define TASKTRAIL_SELECTION_H

#include "typed_text.h"
#include <stdint.h>
#include <string_view>

namespace tasktrail::selection {

using namespace typed;

enum class ListKind : uint8_t {
  /// Names, globs and ranges of whole numbers.
  Names,
  /// Ranges of whole numbers.
  Numbers,
  /// Ranges of seconds, which may have a fraction and a unit.
  Seconds,
};

struct Range {
  uint64_t First = 0;
  uint64_t Last = 0;

  bool contains(uint64_t Value) const {
    return First <= Value && Value <= Last;
  }
};

/// Removes and returns the list's next item; empty at its end.
inline std::string_view takeItem(std::string_view &List) {
  std::string_view Item;
  while (Item.empty() && !List.empty())
    Item = trim(takeUntil(List, ','));
  return Item;
}

/// Reads "N" or "N-M". Returns what is wrong with it, or null.
inline const char *parseRange(std::string_view Item, ListKind Kind,
                              Range &Result) {
  size_t Size = Item.size();
  std::string_view First = takeUntil(Item, '-');
  std::string_view Last = trim(First.size() == Size ? First : Item);
  First = trim(First);
  if (First.empty() || Last.empty())
    return "a range needs both of its ends, as in 3-5";
  if (Kind == ListKind::Seconds) {
    Quantity From(First), To(Last);
    // As in 100-500ms.
    if (From.Unit.empty())
      From.Unit = To.Unit;
    if (!From.toNanoseconds(Result.First) || !To.toNanoseconds(Result.Last))
      return "expected numbers and ranges, as in 1,2.5-4,100ms-2m";
  } else if (!parseNumber(First, Result.First) ||
             !parseNumber(Last, Result.Last)) {
    return "expected numbers and ranges, as in 1,3-5";
  }
  if (Result.First > Result.Last)
    return "a range must not end before it starts";
  // One moment would select nothing, so it stands for the second that it opens.
  if (Kind == ListKind::Seconds && Result.First == Result.Last)
    Result.Last += NsPerSecond - 1;
  return nullptr;
}

/// Whether an item in a list of names was meant as a range.
inline bool looksLikeRange(std::string_view Item) {
  bool HasDash = false;
  for (char C : Item) {
    if (C != '-' && C != ' ' && !isDigit(C))
      return false;
    HasDash |= C == '-';
  }
  return HasDash;
}

/// Returns what is wrong with the list, or null. An empty text is no list.
inline const char *check(std::string_view List, ListKind Kind) {
  if (trim(List).empty())
    return nullptr;
  const char *Fault = "the list names nothing";
  for (std::string_view Item; !(Item = takeItem(List)).empty();) {
    Range Unused;
    bool IsName = Kind == ListKind::Names && !looksLikeRange(Item);
    Fault = IsName ? nullptr : parseRange(Item, Kind, Unused);
    if (Fault)
      break;
  }
  return Fault;
}

/// Matches C against the start of a pattern that does not start with "*".
/// Returns how much of the pattern that took, or 0.
inline size_t matchCharacter(std::string_view Pattern, char C) {
  if (Pattern[0] == '\\' && Pattern.size() > 1)
    return Pattern[1] == C ? 2 : 0;
  if (Pattern[0] == '[' && Pattern.size() > 2) {
    bool Negated = Pattern[1] == '!' || Pattern[1] == '^';
    bool Found = false;
    size_t Start = Negated ? 2 : 1;
    for (size_t I = Start; I != Pattern.size(); ++I) {
      if (Pattern[I] == ']' && I != Start)
        return Found != Negated ? I + 1 : 0;
      char Low = Pattern[I];
      if (I + 2 < Pattern.size() && Pattern[I + 1] == '-' &&
          Pattern[I + 2] != ']')
        I += 2;
      Found |= Low <= C && C <= Pattern[I];
    }
  }
  return Pattern[0] == '?' || Pattern[0] == C ? 1 : 0;
}

/// The shell's globs: "*", "?", "[a-z]", "[!a-z]" and "\" to escape.
inline bool matchGlob(std::string_view Pattern, std::string_view Name) {
  bool SawStar = false;
  std::string_view AfterStar;
  std::string_view Retry;
  while (!Pattern.empty() || !Name.empty()) {
    if (!Pattern.empty() && Pattern[0] == '*') {
      Pattern.remove_prefix(1);
      SawStar = true;
      AfterStar = Pattern;
      Retry = Name;
      continue;
    }
    size_t Taken =
        Pattern.empty() || Name.empty() ? 0 : matchCharacter(Pattern, Name[0]);
    if (Taken) {
      Pattern.remove_prefix(Taken);
      Name.remove_prefix(1);
    } else if (SawStar && !Retry.empty()) {
      Retry.remove_prefix(1);
      Pattern = AfterStar;
      Name = Retry;
    } else {
      return false;
    }
  }
  return true;
}

/// Whether one item of a list of names selects Name.
inline bool itemSelects(std::string_view Item, std::string_view Name) {
  if (!looksLikeRange(Item))
    return Item == Name || matchGlob(Item, Name);
  Range Numbers;
  uint64_t Number = 0;
  return !parseRange(Item, ListKind::Names, Numbers) &&
         parseNumber(Name, Number) && Numbers.contains(Number);
}

inline bool selectsName(std::string_view List, std::string_view Name) {
  for (std::string_view Item; !(Item = takeItem(List)).empty();)
    if (itemSelects(Item, Name))
      return true;
  return false;
}

/// For a list of seconds, Value is in nanoseconds.
inline bool selectsNumber(std::string_view List, ListKind Kind,
                          uint64_t Value) {
  Range Numbers;
  for (std::string_view Item; !(Item = takeItem(List)).empty();)
    if (!parseRange(Item, Kind, Numbers) && Numbers.contains(Value))
      return true;
  return false;
}

} // namespace tasktrail::selection

#endif
