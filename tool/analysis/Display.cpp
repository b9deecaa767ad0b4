// Formats numbers and sites.

#include "analysis/Display.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>

using namespace llvm;
using namespace tasktrail;

/// With three significant digits, or more before the point.
static std::string rounded(double Number) {
  double Size = std::abs(Number);
  int Decimals = Size >= 99.95 ? 0 : Size >= 9.995 ? 1 : 2;
  std::string Text;
  raw_string_ostream(Text) << format("%.*f", Decimals, Number);
  return Text;
}

std::string tasktrail::displayDuration(int64_t Nanoseconds) {
  auto Scaled = double(Nanoseconds);
  if (std::abs(Scaled) < 1000)
    return std::to_string(Nanoseconds) + " ns";
  for (const char *Unit : {" us", " ms"}) {
    Scaled /= 1000;
    if (std::abs(Scaled) < 999.5)
      return rounded(Scaled) + Unit;
  }
  return rounded(Scaled / 1000) + " s";
}

std::string tasktrail::displayCount(int64_t Count) {
  std::string Text = std::to_string(Count);
  size_t Sign = Count < 0;
  for (size_t End = Text.size(); End > Sign + 3; End -= 3)
    Text.insert(End - 3, ",");
  return Text;
}

std::string tasktrail::displayLocation(const records::Site &At) {
  if (!At.File.empty())
    return std::string(At.File) +
           (At.Line ? ":" + std::to_string(At.Line) : "");
  std::string Object = sys::path::filename(At.Object).str();
  if (!At.Address)
    return Object.empty() ? "?" : Object;
  return Object + (Object.empty() ? "0x" : "+0x") + utohexstr(At.Address, true);
}

std::string tasktrail::displaySite(const records::Site &At) {
  std::string_view Within = At.Macro.empty() ? At.Function : At.Macro;
  return displayLocation(At) + (Within.empty() ? "" : " in ") +
         std::string(Within);
}

std::string tasktrail::functionOf(const records::Site &Frame) {
  if (!Frame.Function.empty())
    return std::string(Frame.Function);
  StringRef Object = sys::path::filename(Frame.Object);
  return ("[" + (Object.empty() ? "unknown" : Object) + "]").str();
}

std::string tasktrail::display(const Value &Cell, Column::Unit In) {
  if (const auto *Number = Cell.getIf<int64_t>())
    return In == Column::Unit::Nanoseconds ? displayDuration(*Number)
           : In == Column::Unit::Count     ? displayCount(*Number)
                                           : std::to_string(*Number);
  if (const auto *Number = Cell.getIf<double>())
    return In == Column::Unit::Share ? rounded(*Number * 100) + "%"
                                     : rounded(*Number);
  if (const auto *Truth = Cell.getIf<bool>())
    return *Truth ? "yes" : "no";
  if (const auto *Text = Cell.getIf<std::string>())
    return *Text;
  if (const auto *At = Cell.getIf<const records::Site *>())
    return displaySite(**At);
  std::vector<std::string> Parts;
  if (const auto *Items = Cell.getIf<Value::List>())
    for (const Value &Item : *Items)
      Parts.push_back(display(Item, In));
  if (const auto *Fields = Cell.getIf<Value::Map>())
    for (const auto &[Name, Field] : *Fields)
      Parts.push_back(Name + "=" + display(Field, In));
  return Parts.empty() ? "-" : join(Parts, ", ");
}

std::string tasktrail::displayHeading(const Column &Of) {
  StringRef Name = Of.Name;
  if (Of.In == Column::Unit::Nanoseconds)
    Name.consume_back("_ns");
  std::string Heading = Name.upper();
  std::replace(Heading.begin(), Heading.end(), '_', ' ');
  return Heading;
}
