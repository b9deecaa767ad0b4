#include "rules/Syntax.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tasktrail::rules {

static bool isWordCharacter(char C) {
  return isAlnum(C) || C == '_' || !isASCII(C);
}

static StringRef takeWhile(StringRef &Text, function_ref<bool(char)> Test) {
  StringRef Taken = Text.take_while(Test);
  Text = Text.drop_front(Taken.size());
  return Taken;
}

/// Consumes a qualified name from the front of \p Text.
static bool takeParts(StringRef &Text, std::vector<Name::Part> &Parts) {
  Text.consume_front("::");
  do {
    Name::Part &Part = Parts.emplace_back();
    Part.Pattern =
        takeWhile(Text, [](char C) { return isWordCharacter(C) || C == '*'; });
    if (Part.Pattern.empty())
      return false;
    if (StringRef(Part.Pattern).rtrim('*') == "operator") {
      Part.Pattern += std::exchange(Text, "").trim();
      return true;
    }
    if (!Text.consume_front("<"))
      continue;
    for (; Text.consume_front("*,"); Text = Text.ltrim())
      ++Part.Position;
    if (!takeParts(Text, Part.Argument) || !Text.consume_front(">"))
      return false;
  } while (Text.consume_front("::"));
  return true;
}

Expected<Name> parseName(StringRef Text, Place Where) {
  Name Result{{}, Text.trim().str(), Where};
  StringRef Rest = Result.Text;
  Result.Parts.reserve(Rest.count(':') / 2 + 1);
  if (takeParts(Rest, Result.Parts) && Rest.empty())
    return Result;
  if (Rest.ltrim().starts_with("("))
    return createStringError("'" + Text +
                             "' has a parameter list; give the name alone, "
                             "which stands for all its overloads");
  return createStringError("'" + Text +
                           "' is not a function's name; expected one such as "
                           "'ns::Class::method'");
}

/// Consumes the `()` after a function's name.
static void takeCall(StringRef &Text, Value &Result) {
  if (Text.consume_front("()"))
    Result.Steps.push_back({"", /*IsArrow=*/false, /*IsCall=*/true});
}

static bool takeGlobal(StringRef &Text, Value &Result) {
  Result.From = Value::Root::Global;
  while (Text.consume_front("::")) {
    StringRef Word = takeWhile(Text, isWordCharacter);
    if (Word.empty() || isDigit(Word.front()))
      return false;
    Result.Name += ((Result.Name.empty() ? "" : "::") + Word).str();
  }
  takeCall(Text, Result);
  return true;
}

static bool takeRoot(StringRef &Text, Value &Result) {
  if (Text.starts_with("::"))
    return takeGlobal(Text, Result);
  bool IsNegative = Text.consume_front("-");
  StringRef Word = takeWhile(Text, isWordCharacter);
  if (!Word.getAsInteger(10, Result.Index)) {
    Result.From = Value::Root::Position;
    if (IsNegative)
      Result.Index = -Result.Index;
    return !IsNegative || Result.Index;
  }
  if (IsNegative || Word.empty() || isDigit(Word.front()))
    return false;
  if (!StringRef("TC").contains(Word.front()) ||
      Word.drop_front().getAsInteger(10, Result.Index)) {
    Result.From = Value::Root::Parameter;
    Result.Name = Word;
    return true;
  }
  Result.From = Value::Root::TemplateArgument;
  Result.OfClass = Word.front() == 'C';
  if (!Text.consume_front("::"))
    return Text.empty();
  Result.Name = takeWhile(Text, isWordCharacter);
  takeCall(Text, Result);
  return !Result.Name.empty();
}

static Expected<Value> withSteps(Value Result, StringRef Rest) {
  while (!Rest.empty()) {
    StringRef Unread = Rest;
    Value::Step &Step = Result.Steps.emplace_back();
    Step.IsArrow = Rest.consume_front("->");
    if (Step.IsArrow || Rest.consume_front("."))
      Step.Member = takeWhile(Rest, isWordCharacter);
    if (Step.Member.empty())
      return createStringError("cannot read '" + Unread + "' in '" +
                               Result.Text +
                               "'; a step is '.field', '.method()', '->field' "
                               "or '->method()'");
    Step.IsCall = Rest.consume_front("()");
  }
  return Result;
}

Expected<Value> parseValue(StringRef Text, Place Where) {
  Value Result;
  Result.Text = Text;
  Result.Where = Where;

  StringRef Rest = Text;
  if (Text == "this" || Text.starts_with("this.") ||
      Text.starts_with("this->")) {
    Result.From = Value::Root::This;
    Rest.consume_front("this");
  } else if (!Rest.consume_front("$")) {
    return Result;
  } else if (!takeRoot(Rest, Result)) {
    return createStringError("'" + Text +
                             "' is not a value; after '$' comes an argument's "
                             "number, a parameter's name, '::global', "
                             "'TN::member' or 'CN::member'");
  }

  return withSteps(std::move(Result), Rest);
}

Expected<Value> parseElement(StringRef Text, Place Where) {
  return withSteps({Value::Root::Element, 0, "", {}, Text.str(), Where},
                   Text == "." ? "" : Text);
}

} // namespace tasktrail::rules
