// Turns a cell into a key whose bytes sort as the cell should, and a row into
// bytes that can wait in a temporary file.

#include "analysis/SortedRows.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;
using namespace tasktrail;

/// Puts its length before each run of digits, so that "q9" precedes "q10".
static std::string naturalKey(StringRef Text) {
  Packer Key;
  while (!Text.empty()) {
    StringRef Digits = Text.take_while(isDigit);
    if (!Digits.empty()) {
      constexpr size_t Long = 0xff;
      Key.raw('0').raw(uint8_t(std::min(Digits.size(), Long)));
      if (Digits.size() >= Long)
        Key.keyNumber(Digits.size());
    }
    StringRef Taken = Digits.empty() ? Text.take_until(isDigit) : Digits;
    Key.Bytes += Taken;
    Text = Text.drop_front(Taken.size());
  }
  return std::move(Key.Bytes);
}

static void appendKey(Packer &Key, const Value &Cell) {
  constexpr uint64_t Sign = uint64_t(1) << 63;
  Key.raw(uint8_t(Cell.Data.index()));
  if (const auto *Number = Cell.getIf<int64_t>()) {
    Key.keyNumber(~(uint64_t(*Number) ^ Sign));
  } else if (const auto *Real = Cell.getIf<double>()) {
    auto Bits = bit_cast<uint64_t>(*Real);
    Key.keyNumber(Bits & Sign ? Bits : ~(Bits ^ Sign));
  } else if (const auto *Truth = Cell.getIf<bool>()) {
    Key.raw(!*Truth);
  } else if (const auto *Text = Cell.getIf<std::string>()) {
    Key.keyText(naturalKey(*Text));
  } else if (const auto *At = Cell.getIf<const records::Site *>()) {
    Key.keyText((*At)->File).keyNumber((*At)->Line).keyNumber((*At)->Column);
  } else if (const auto *Items = Cell.getIf<Value::List>()) {
    Key.keyNumber(~uint64_t(Items->size()));
  }
}

namespace {

enum class Packing : uint8_t { Null, Truth, Number, Real, Text, At, List, Map };

void pack(Packer &To, const Value &Cell);

void pack(Packer &To, const Value::List &Items) {
  To.number(Items.size());
  for (const Value &Item : Items)
    pack(To, Item);
}

void pack(Packer &To, const Value &Cell) {
  if (const auto *Number = Cell.getIf<int64_t>()) {
    To.raw(Packing::Number).number(*Number);
  } else if (const auto *Text = Cell.getIf<std::string>()) {
    To.raw(Packing::Text).text(*Text);
  } else if (const auto *Truth = Cell.getIf<bool>()) {
    To.raw(Packing::Truth).raw(*Truth);
  } else if (const auto *Real = Cell.getIf<double>()) {
    To.raw(Packing::Real).raw(*Real);
  } else if (const auto *At = Cell.getIf<const records::Site *>()) {
    To.raw(Packing::At).raw(*At);
  } else if (const auto *Items = Cell.getIf<Value::List>()) {
    pack(To.raw(Packing::List), *Items);
  } else if (const auto *Fields = Cell.getIf<Value::Map>()) {
    To.raw(Packing::Map).number(Fields->size());
    for (const auto &[Name, Field] : *Fields)
      pack(To.text(Name), Field);
  } else {
    To.raw(Packing::Null);
  }
}

Value unpack(Unpacker &From);

Value::List unpackList(Unpacker &From) {
  Value::List Items(From.number());
  for (Value &Item : Items)
    Item = unpack(From);
  return Items;
}

Value unpack(Unpacker &From) {
  switch (From.raw<Packing>()) {
  case Packing::Null:
    return {};
  case Packing::Truth:
    return From.raw<bool>();
  case Packing::Number:
    return From.number();
  case Packing::Real:
    return From.raw<double>();
  case Packing::Text:
    return From.text();
  case Packing::At:
    return From.raw<const records::Site *>();
  case Packing::List:
    return unpackList(From);
  case Packing::Map:
    break;
  }
  Value::Map Fields(From.number());
  for (auto &[Name, Field] : Fields) {
    Name = From.text();
    Field = unpack(From);
  }
  return Fields;
}

size_t sizeOf(const std::pair<std::string, std::string> &Row) {
  return sizeof(Row) + Row.first.size() + Row.second.size();
}

} // namespace

bool SortedRows::admitsByKey(const Value &By, bool Pinned) {
  appendKey(Key.clear().raw(uint8_t(Pinned ? 0 : 1 + By.isNull())), By);
  if (Reverse)
    for (size_t Index = 1; Index != Key.Bytes.size(); ++Index)
      Key.Bytes[Index] = char(~Key.Bytes[Index]);
  // The heap, unlike the sorter, does not keep equal keys in order by itself.
  if (Top)
    Key.keyNumber(Arrivals++);
  return !Top || Best.size() != Top || Key.Bytes < Best.front().first;
}

void SortedRows::add(const std::vector<Value> &Cells) {
  pack(Packed.clear(), Cells);
  if (!Top || All.size())
    return All.add(Key, Packed);
  BestSize += sizeOf(Best.emplace_back(Key.Bytes, Packed.Bytes));
  std::push_heap(Best.begin(), Best.end());
  if (Best.size() > Top) {
    std::pop_heap(Best.begin(), Best.end());
    BestSize -= sizeOf(Best.back());
    Best.pop_back();
  }
  if (BestSize > SpillBudget)
    spillBest();
}

void SortedRows::spillBest() {
  for (const auto &[RowKey, Cells] : std::exchange(Best, {}))
    All.add(RowKey, Cells);
}

bool SortedRows::next(std::vector<Value> &Cells) {
  spillBest();
  const RecordSorter::Record *Row =
      Top && Given++ == Top ? nullptr : All.next();
  if (!Row)
    return false;
  Unpacker From(Row->Value);
  Cells = unpackList(From);
  return true;
}
