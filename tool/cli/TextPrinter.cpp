// Aligned tables for people. A column with nothing in it is left out. Widths
// come from the rows seen so far, so that a long table can be streamed. Long
// names are shortened, so that the figures beside them stay in view.

#include "analysis/Display.h"
#include "cli/Printer.h"
#include "support/Excess.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/raw_ostream.h"
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

namespace {

/// A wider cell pushes the rest of its own row aside.
constexpr size_t MaxAlignedWidth = 100;
constexpr size_t MaxCellSize = 1000;

/// A name is shortened to the second, or to fit a terminal down to the first.
constexpr size_t NarrowestName = 16, WidestNameInPipe = 80;

size_t widthOf(StringRef Text) {
  int Columns = sys::unicode::columnWidthUTF8(Text);
  return Columns < 0 ? Text.size() : Columns;
}

/// 0 if the output has no width.
size_t terminalWidth() {
  winsize Size = {};
  if (size_t Given; !StringRef(getenv("COLUMNS")).getAsInteger(10, Given))
    return Given;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &Size) ? 0 : Size.ws_col;
}

bool holdsNames(const Column &Of) {
  return is_contained({"job", "name", "group", "label", "what", "compiled_by"},
                      Of.Name);
}

struct Cell {
  explicit Cell(std::string_view Raw)
      : Text(terminalSafe(Raw.substr(0, MaxCellSize))) {
    if (Raw.size() > MaxCellSize)
      Text += "... (" + displayCount(int64_t(Raw.size())) + " bytes)";
    Width = widthOf(Text);
  }

  void shorten(size_t Most) {
    if (Width <= Most)
      return;
    size_t Kept = 0;
    for (Width = 3; Kept < Text.size();) {
      StringRef Next =
          StringRef(Text).substr(Kept, getNumBytesForUTF8(Text[Kept]));
      if (Width + widthOf(Next) > Most)
        break;
      Width += widthOf(Next);
      Kept += Next.size();
    }
    Text.replace(Kept, Text.npos, "...");
  }

  std::string Text;
  size_t Width;
};

struct Layout {
  /// 0 until the column has had a value.
  size_t Width = 0;
  bool Right = false;
};

/// A stack in the last column takes a line for each of its entries.
std::vector<std::vector<Value>> linesOf(const Table &Piece) {
  if (Piece.Columns.empty() || Piece.Columns.back().Name != "stack")
    return Piece.Rows;
  std::vector<std::vector<Value>> Lines;
  for (const std::vector<Value> &Row : Piece.Rows) {
    Lines.push_back(Row);
    const auto *Entries = Row.back().getIf<Value::List>();
    for (size_t Index = 0; Entries && Index != Entries->size(); ++Index) {
      if (Index)
        for (Value &Blank : Lines.emplace_back(Row))
          Blank = Blank.isNull() ? Value() : "";
      Lines.back().back() = (*Entries)[Index];
    }
  }
  return Lines;
}

/// What a table's rows are, which is its name unless that is a command's verb.
StringRef rowsOf(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("stuck", "stuck jobs")
      .Case("why", "steps")
      .Case("compare", "groups")
      .Default(Name);
}

class TextPrinter final : public Printer {
public:
  explicit TextPrinter(bool Headings) : Headings(Headings) {}

private:
  void appendText(std::string_view Text) override {
    Out += (std::exchange(Printed, false) ? "\n" : "") +
           terminalSafe(Text, "\n") + "\n";
  }

  void appendTable(const Table &Piece, bool Continues) override {
    if (!Continues) {
      Out += std::exchange(Printed, true) ? "\n" : "";
      Columns.assign(Piece.Columns.size(), {});
      if (Piece.Rows.empty() && Headings)
        Out += "no " + terminalSafe(rowsOf(Piece.Name)) + "\n";
    }
    std::vector<Cell> Heading;
    for (const Column &Each : Piece.Columns)
      Heading.emplace_back(Headings ? displayHeading(Each) : "");

    bool NewColumn = false;
    std::vector<std::vector<Cell>> Rows;
    for (const std::vector<Value> &Row : linesOf(Piece)) {
      std::vector<Cell> &Cells = Rows.emplace_back();
      for (auto [Given, Of, Laid, Title] :
           zip(Row, Piece.Columns, Columns, Heading)) {
        Cells.emplace_back(textOf(Given, Of));
        if (Given.isNull())
          continue;
        NewColumn |= !Laid.Width;
        Laid.Right = Of.In != Column::Unit::None;
        Laid.Width = std::max(
            {Laid.Width, Title.Width, size_t(1),
             holdsNames(Of) ? Cells.back().Width
                            : std::min(Cells.back().Width, MaxAlignedWidth)});
      }
    }
    shortenNames(Piece, Rows);
    if (NewColumn && !Heading.front().Text.empty()) {
      Out += Colour ? "\x1b[1m" : "";
      appendLine(Heading);
      Out += Colour ? "\x1b[0m\n" : "\n";
    }
    for (const std::vector<Cell> &Cells : Rows) {
      appendLine(Cells);
      Out += '\n';
    }
    if (Piece.Omitted)
      Out += "... and " + displayCount(int64_t(Piece.Omitted)) +
             " more; --top=0 shows all\n";
  }

  /// The columns of names share the room that the others leave.
  void shortenNames(const Table &Piece, std::vector<std::vector<Cell>> &Rows) {
    auto LineWidth = [&](size_t NameWidth) {
      size_t Sum = 0;
      for (auto [Of, Laid] : zip(Piece.Columns, Columns))
        if (Laid.Width)
          Sum +=
              (Sum ? 3 : 0) +
              (holdsNames(Of) ? std::min(Laid.Width, NameWidth) : Laid.Width);
      return Sum;
    };
    size_t Most = Screen
                      ? std::max(NarrowestName, std::min(Screen, MaxCellSize))
                      : WidestNameInPipe;
    while (Screen && Most > NarrowestName && LineWidth(Most) > Screen)
      --Most;
    for (auto [Index, Of] : enumerate(Piece.Columns)) {
      if (!holdsNames(Of))
        continue;
      Columns[Index].Width = std::min(Columns[Index].Width, Most);
      for (std::vector<Cell> &Cells : Rows)
        Cells[Index].shorten(Most);
    }
  }

  /// Without headings, a bare job or number needs its field's name before it.
  std::string textOf(const Value &Given, const Column &Of) const {
    if (Headings)
      return display(Given, Of.In);
    if (Given.isNull())
      return "";
    bool Labelled = is_contained({"job", "pid", "rank", "instance"}, Of.Name);
    return (Labelled ? Of.Name + " " : "") + display(Given, Of.In);
  }

  void appendLine(const std::vector<Cell> &Cells) {
    size_t Gap = 0;
    for (auto [Each, Laid] : zip(Cells, Columns)) {
      if (!Laid.Width)
        continue;
      size_t Padding = excess(Laid.Width, Each.Width);
      Gap += Laid.Right ? std::exchange(Padding, 0) : 0;
      if (!Each.Text.empty())
        Out.append(std::exchange(Gap, 0), ' ').append(Each.Text);
      // Without headings, one space joins a registry and its key, as `udf
      // upper`.
      Gap += Padding + (!Headings && &Each == Cells.data() ? 1 : 3);
    }
  }

  bool Headings, Printed = false;
  bool Colour = outs().has_colors() && StringRef(getenv("NO_COLOR")).empty();
  size_t Screen = terminalWidth();
  std::vector<Layout> Columns;
};

} // namespace

std::unique_ptr<Printer> tasktrail::textPrinter(bool Headings) {
  return std::make_unique<TextPrinter>(Headings);
}
