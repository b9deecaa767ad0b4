// The formats for scripts: JSON lines and CSV.

#include "cli/Printer.h"
#include "analysis/Display.h"
#include "analysis/Json.h"
#include "cli/ProgressLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace tasktrail;

void Printer::printTable(const Table &Piece) {
  std::pair Shape(Piece.Name, Piece.Columns.size());
  appendTable(Piece, std::exchange(Last, Shape) == Shape);
}

std::string Printer::render(const Output &Piece) {
  if (const auto *Rows = std::get_if<Table>(&Piece))
    printTable(*Rows);
  if (const auto *Part = std::get_if<Section>(&Piece)) {
    appendText(Part->Text);
    for (const Table &Rows : Part->Tables)
      printTable(Rows);
  }
  return std::exchange(Out, {});
}

void Printer::printText(std::string_view Text) {
  static const bool OnTerminal = outs().is_displayed();
  if (OnTerminal)
    clearProgress();
  outs() << Text;
  outs().flush();
}

void Printer::print(const Output &Piece) {
  // Its memory serves the next piece.
  Out = render(Piece);
  printText(Out);
  Out.clear();
}

namespace {

class JsonlPrinter final : public Printer {
  void appendTable(const Table &Piece, bool) override {
    std::vector<JsonFragment> Keys;
    for (const Column &Each : Piece.Columns)
      Keys.push_back(JsonFragment::key(Each.Name, Keys.empty() ? '{' : ','));
    for (const std::vector<Value> &Row : Piece.Rows) {
      const JsonFragment *Key = Keys.data();
      for (const Value &Cell : Row)
        Line.raw(*Key++).value(Cell);
      Out += Line.raw("}\n").take();
    }
    Line.forgetSites();
  }

  JsonWriter Line{JsonWriter::Sites::Remembered};
};

class CsvPrinter final : public Printer {
  void appendTable(const Table &Piece, bool Continues) override {
    if (!Continues) {
      std::vector<Value> Names;
      for (const Column &Each : Piece.Columns)
        Names.emplace_back(Each.Name);
      appendRow(Names);
    }
    for (const std::vector<Value> &Row : Piece.Rows)
      appendRow(Row);
  }

  void appendRow(const std::vector<Value> &Row) {
    for (const Value &Cell : Row) {
      if (&Cell != Row.data())
        Out += ',';
      appendCell(Cell);
    }
    Out += '\n';
  }

  void appendCell(const Value &Cell) {
    if (const auto *Text = Cell.getIf<std::string>()) {
      appendQuoted(*Text);
    } else if (const auto *At = Cell.getIf<const records::Site *>()) {
      appendQuoted(displayLocation(**At));
    } else if (Cell.getIf<Value::List>() || Cell.getIf<Value::Map>()) {
      std::string Json;
      appendJson(Json, Cell);
      appendQuoted(Json);
    } else if (!Cell.isNull()) {
      appendJson(Out, Cell);
    }
  }

  static bool looksLikeFormula(StringRef Text) {
    return Text.find_first_of("\t\r") == 0 ||
           Text.ltrim().find_first_of("=+-@") == 0;
  }

  void appendQuoted(StringRef Text) {
    std::string Safe = looksLikeFormula(Text) ? "'" : "";
    Safe += terminalSafe(Text, Kept);
    // Some spreadsheets split at semicolons. Quotes tell empty text from null.
    if (!Safe.empty() && Safe.find_first_of("\",;\t\r\n") == Safe.npos) {
      Out += Safe;
      return;
    }
    Out += '"';
    for (char C : Safe)
      Out.append(C == '"' ? 2 : 1, C);
    Out += '"';
  }

  const char *Kept = outs().is_displayed() ? "" : "\t\r\n";
};

} // namespace

std::unique_ptr<Printer> tasktrail::jsonlPrinter() {
  return std::make_unique<JsonlPrinter>();
}

std::unique_ptr<Printer> tasktrail::csvPrinter() {
  return std::make_unique<CsvPrinter>();
}
