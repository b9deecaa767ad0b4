// A column's unit decides how the page draws and sorts it.

#include "report/ParserSections.h"
#include "analysis/Display.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostRows = 20000;

void append(Table &Whole, Table More) {
  Whole.Omitted += More.Omitted;
  for (std::vector<Value> &Row : More.Rows) {
    if (Whole.Rows.size() < MostRows)
      Whole.Rows.push_back(std::move(Row));
    else
      ++Whole.Omitted;
  }
}

Cell kindOf(const Table &Of, size_t Index) {
  bool AllNumbers = llvm::all_of(Of.Rows, [&](const std::vector<Value> &Row) {
    return Index >= Row.size() || Row[Index].isNull() ||
           Row[Index].getIf<int64_t>() || Row[Index].getIf<double>();
  });
  Column::Unit In = Of.Columns[Index].In;
  return !AllNumbers                       ? Cell::Text
         : In == Column::Unit::Nanoseconds ? Cell::Duration
         : In == Column::Unit::Share       ? Cell::Percent
         : In == Column::Unit::Count       ? Cell::Count
                                           : Cell::Number;
}

Value blockOf(const Table &Of) {
  std::vector<Heading> Headings;
  std::vector<size_t> Shown;
  for (auto [Index, Each] : llvm::enumerate(Of.Columns)) {
    if (Each.Detail)
      continue;
    std::string Name = displayHeading(Each);
    Headings.push_back(
        {Name.substr(0, 1) + llvm::StringRef(Name).substr(1).lower(),
         kindOf(Of, Index)});
    Shown.push_back(Index);
  }
  TableBuilder Built(Headings);
  for (const std::vector<Value> &Row :
       llvm::ArrayRef(Of.Rows).take_front(MostRows)) {
    Value::List Cells;
    for (auto [Index, Above] : llvm::zip(Shown, Headings)) {
      Value Content = Index < Row.size() ? Row[Index] : Value();
      if (Above.Kind == Cell::Text && !Content.isNull())
        Content = display(Content, Of.Columns[Index].In);
      Cells.push_back(std::move(Content));
    }
    Built.add(std::move(Cells));
  }
  uint64_t Rows = Built.size();
  return Built.take(Of.Name)
      .showing(Rows, Of.Rows.size() + Of.Omitted, "rows", "the first")
      .take();
}

} // namespace

void ParserSections::add(Output Piece) {
  if (auto *Rows = std::get_if<Table>(&Piece)) {
    auto Known = llvm::find_if(Loose.Tables, [&](const Table &Each) {
      return Each.Name == Rows->Name;
    });
    if (Known == Loose.Tables.end())
      Known = Loose.Tables.insert(Known, {Rows->Name, Rows->Columns});
    append(*Known, std::move(*Rows));
  } else if (auto *Target = std::get_if<Link>(&Piece)) {
    Loose.Links.push_back(std::move(*Target));
  } else if (auto *Written = std::get_if<File>(&Piece)) {
    FileSizes[Written->Name] += Written->Content.size();
  } else {
    Sections.push_back(std::get<Section>(std::move(Piece)));
  }
}

Value::List ParserSections::blocksOf(const Section &Content) const {
  Value::List Blocks, Links;
  if (!Content.Text.empty())
    Blocks.push_back(Block("text", "").set("text", Content.Text).take());
  for (const Table &Each : Content.Tables)
    Blocks.push_back(blockOf(Each));
  for (const Link &Each : Content.Links)
    Links.emplace_back(FileSizes.count(Each.Url)
                           ? link(Each.Name, pathOfFile(Name, Each.Url))
                       : isWebAddress(Each.Url)
                           ? link(Each.Name, Each.Url)
                           : Value::Map{{"text", refusedLink(Each.Name)}});
  if (!Links.empty())
    Blocks.push_back(Block("links", "Links").set("links", Links).take());
  return Blocks;
}

void ParserSections::addTo(Page &Report) const {
  for (const Section &Each : Sections)
    Report.addSection(Each.Title.empty() ? Name : Each.Title, blocksOf(Each));
  Value::List Blocks = blocksOf(Loose), Files;
  for (const auto &[FileName, Size] : FileSizes)
    Files.emplace_back(
        link(FileName, pathOfFile(Name, FileName), counted(Size, "byte")));
  if (!Files.empty())
    Blocks.push_back(Block("links", "Files").set("links", Files).take());
  if (!Blocks.empty())
    Report.addSection(Name, std::move(Blocks));
}

} // namespace tasktrail::report
