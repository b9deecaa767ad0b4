// The syntax of TASKTRAIL_OPTIONS.
//
// The variable holds name=value pairs separated by colons; of two with the same
// name, the later wins. As in a shell, any part of a value may stand in single
// or double quotes, which hide colons and the other kind of quote.
//
// The sanitizers' variables also take blanks and commas between pairs, so
// people type those. Values may hold them too, so they separate only where they
// stand before a name and "=".

#ifndef TASKTRAIL_OPTION_PAIRS_H
#define TASKTRAIL_OPTION_PAIRS_H

#include "typed_text.h"
#include <stdio.h>

namespace tasktrail {

struct OptionInfo {
  const char *Name;
  const char *Default;
  const char *Form;
  const char *Help;
  /// A command line may give it with no value, to mean 1.
  bool IsFlag;
  /// Its value is a list, whose items may look like pairs.
  bool IsList;
};

/// Why an option was refused. It points into the text that was given.
struct OptionError {
  std::string_view Name;
  std::string_view Value;
  char Reason[96];

  /// Writes "bad option NAME=VALUE: REASON", as snprintf would.
  int print(char *Buffer, size_t Size) const {
    auto Shown = [](std::string_view Text) {
      return static_cast<int>(Text.size() < 200 ? Text.size() : 200);
    };
    return snprintf(Buffer, Size, "bad option %.*s%s%.*s: %s", Shown(Name),
                    Name.data(), Value.data() ? "=" : "", Shown(Value),
                    Value.data(), Reason);
  }

  /// Returns false, for the parser to pass on.
  bool refuse(const char *Why, const char *Detail = "") {
    snprintf(Reason, sizeof(Reason), "%s%s", Why, Detail);
    return false;
  }
};

/// Cuts a value of TASKTRAIL_OPTIONS into pairs, removing its quotes in place.
class OptionPairs {
public:
  using Finder = const OptionInfo *(*)(std::string_view Name);

  OptionPairs(char *Text, Finder Find) : At(skipSeparators(Text)), Find(Find) {
    // An environment file for Docker keeps the quotes around the whole value.
    if (!isQuote(*At))
      return;
    char *Close = At + 1;
    while (*Close && *Close != *At)
      ++Close;
    if (*Close && !*skipSeparators(Close + 1)) {
      *Close = '\0';
      ++At;
    }
  }

  bool atEnd() {
    for (; *(At = skipSeparators(At)) == ':' || *At == '#'; At += *At != '\0')
      // A comment, as in an environment file, runs to the end of its line.
      if (*At == '#')
        while (*At && *At != '\n')
          ++At;
    return !*At;
  }

  /// Puts the next pair in Pair's Name and Value, or says why it cannot.
  bool take(OptionError &Pair) {
    const char *Start = At;
    Pair.Name = takeName(At);
    Pair.Value = {};
    const OptionInfo *Option = Find(Pair.Name);
    if (isCurlyQuote(Start))
      return Pair.refuse(CurlyQuotes);
    if (*skipBlanks(At) == '=') {
      At = skipBlanks(At) + 1;
      return takeValue(Option, Pair);
    }
    if (Option && Option->IsFlag) {
      Pair.Value = "1";
      return true;
    }
    while (*At && *At != ':')
      ++At;
    Pair.Name = {Start, static_cast<size_t>(At - Start)};
    return Pair.refuse("expected name=value; a colon starts a new option, "
                       "unless it is quoted");
  }

private:
  static constexpr char CurlyQuotes[] =
      "curly quotes do not quote; use ' or \"";

  static bool isQuote(char C) { return C == '\'' || C == '"'; }

  /// U+2018 to U+201F.
  static bool isCurlyQuote(const char *Text) {
    return Text[0] == '\xe2' && Text[1] == '\x80' && (Text[2] & 0xf8) == 0x98;
  }

  /// A no-break space and a byte order mark are as invisible as a blank.
  static char *skipBlanks(char *Text) {
    for (;;) {
      if (typed::isBlank(*Text))
        ++Text;
      else if (Text[0] == '\xc2' && Text[1] == '\xa0')
        Text += 2;
      else if (Text[0] == '\xef' && Text[1] == '\xbb' && Text[2] == '\xbf')
        Text += 3;
      else
        return Text;
    }
  }

  static char *skipSeparators(char *Text) {
    for (Text = skipBlanks(Text); *Text == ',' || *Text == ';';)
      Text = skipBlanks(Text + 1);
    return Text;
  }

  /// The name may be spelt as the flag of `tasktrail run` is.
  static std::string_view takeName(char *&Text) {
    while (*Text == '-')
      ++Text;
    const char *Start = Text;
    for (char C; C = typed::lowerCase(*Text),
                 (C >= 'a' && C <= 'z') || C == '_' || C == '-';)
      ++Text;
    return {Start, static_cast<size_t>(Text - Start)};
  }

  /// Whether the value is over, given the text after a separator. A misspelt
  /// name must be refused, and not become part of a folder's name.
  bool endsValue(char *Text, const OptionInfo *Within) const {
    if (!*Text || *Text == ':' || (Text[0] == '#' && typed::isBlank(Text[1])))
      return true;
    bool Dashed = *Text == '-';
    std::string_view Name = takeName(Text);
    const OptionInfo *Next = Find(Name);
    if (*skipBlanks(Text) == '=')
      return Next || (!Name.empty() && !(Within && Within->IsList));
    return Next && (Next->IsFlag || Dashed) &&
           (!*Text || *Text == ':' || skipSeparators(Text) != Text);
  }

  bool takeValue(const OptionInfo *Option, OptionError &Pair) {
    char *Start = At, *End = At;
    bool Curly = false, Broken = false;
    char Quote = 0;
    while (*At && (Quote || *At != ':')) {
      if (char *Past = Quote ? At : skipSeparators(At); Past != At) {
        // A list of nothing but commas is left for its own check to refuse.
        bool Last = endsValue(Past, Option);
        if (Last && At != Start)
          break;
        if (At == Start)
          At = skipBlanks(At);
        for (; At != Past; *End++ = *At++)
          Broken |= *At == '\n' || *At == '\r';
        if (Last)
          break;
      } else if (Quote ? *At == Quote : isQuote(*At)) {
        Quote = Quote ? '\0' : *At;
        ++At;
      } else {
        Curly |= !Quote && End == Start && isCurlyQuote(At);
        *End++ = *At++;
      }
    }
    Pair.Value = {Start, static_cast<size_t>(End - Start)};
    if (Quote)
      return Pair.refuse("a quote is not closed");
    if (Curly)
      return Pair.refuse(CurlyQuotes);
    if (Broken && !(Option && Option->IsList))
      return Pair.refuse("the value runs on into another line");
    return true;
  }

  char *At;
  Finder Find;
};

/// Adds one pair to a value of TASKTRAIL_OPTIONS, quoted so that any Value
/// reads back unchanged.
template <class String>
void appendOption(String &Text, std::string_view Name, std::string_view Value) {
  if (!Text.empty())
    Text += ':';
  Text.append(Name.data(), Name.size());
  Text += '=';
  bool Plain = true;
  for (char C : Value)
    Plain &= C > ' ' && C <= '~' &&
             std::string_view(":,;'\"").find(C) == std::string_view::npos;
  if (Plain) {
    Text.append(Value.data(), Value.size());
    return;
  }
  Text += '\'';
  for (char C : Value) {
    if (C == '\'')
      Text += "'\"'\"'";
    else
      Text += C;
  }
  Text += '\'';
}

} // namespace tasktrail

#endif
