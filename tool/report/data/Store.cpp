// A store's index is {"fields": [NAME...], "shards": [[NAME, ROWS,
// KEY...]...]}.

#include "report/data/Store.h"
#include "report/data/Shard.h"
#include "report/sections/Block.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tasktrail::report {

void Digest::offer(std::string_view Packed, ArrayRef<Field> Fields) {
  std::string_view Scope =
      Packed.substr(0, ScopeFields ? Fields[ScopeFields - 1].End : 0);
  if (Scope != Current) {
    closeScope();
    Current = Scope;
  }
  if (++Rows <= SmallScope) {
    Waiting.text(Packed);
    return;
  }
  if (Rows == SmallScope + 1) {
    std::vector<Field> Earlier;
    for (Unpacker First(Waiting); !First.Rest.empty();) {
      std::string_view Each = First.text();
      unpack(Each, Earlier);
      add(Each, Earlier);
    }
  }
  add(Packed, Fields);
}

void Digest::closeScope() {
  if (std::exchange(Rows, 0) > SmallScope)
    summarize(Current);
  Waiting.clear();
}

namespace {

/// Takes sorted rows, and makes the shards and their index.
class ShardWriter {
public:
  ShardWriter(Data &Into, unsigned KeyFields, ArrayRef<Digest *> Digests)
      : Into(Into), KeyFields(KeyFields), Digests(Digests), Open(Into) {}

  void add(std::string_view Packed) {
    unpack(Packed, Fields);
    if (!Open.rows())
      FirstKey = keyOfRow();
    Open.add(Fields);
    if (Open.isFull())
      closeShard();
    for (Digest *Each : Digests)
      Each->offer(Packed, Fields);
  }

  Value::List finish() {
    if (Open.rows())
      closeShard();
    for (Digest *Each : Digests)
      Each->closeScope();
    return std::move(Index);
  }

private:
  Value::List keyOfRow() const {
    // A key of text only tells a search where to start, so it may be cut.
    constexpr size_t LongestKey = 200;
    Value::List Key;
    for (const Field &Each : ArrayRef(Fields).take_front(KeyFields))
      Key.push_back(Each.Is == Field::Type::Number
                        ? Value(Each.Number)
                        : Value(excerpt(Into.textOf(Each), LongestKey)));
    return Key;
  }

  void closeShard() {
    size_t Rows = Open.rows();
    Value::List Entry{Into.addShard(Open.takeJson()), Rows};
    append_range(Entry, FirstKey);
    Index.emplace_back(std::move(Entry));
  }

  Data &Into;
  unsigned KeyFields;
  ArrayRef<Digest *> Digests;
  Shard Open;
  std::vector<Field> Fields;
  Value::List FirstKey, Index;
};

void addSummed(RecordSorter &Rows, unsigned SummedFields, ShardWriter &To) {
  std::string Common;
  std::vector<uint64_t> Sums(SummedFields);
  std::vector<Field> Fields;
  Row Merged;
  auto Flush = [&] {
    Merged.reset(Common);
    for (uint64_t &Sum : Sums)
      Merged.add(std::exchange(Sum, 0));
    To.add(Merged);
  };
  while (const RecordSorter::Record *Next = Rows.next()) {
    unpack(Next->Key, Fields);
    size_t First = Fields.size() - SummedFields;
    std::string_view Start = Next->Key.substr(0, Fields[First - 1].End);
    if (!Common.empty() && Start != Common)
      Flush();
    Common = Start;
    for (auto [Index, Sum] : enumerate(Sums))
      Sum += Fields[First + Index].Number;
  }
  Flush();
}

} // namespace

size_t Store::indexOf(StringRef FieldName) const {
  auto Names = split(Shape.Fields, ' ');
  return std::distance(Names.begin(), find(Names, FieldName));
}

void Store::write(ArrayRef<Digest *> Digests) {
  Added = Rows.size();
  if (!Added)
    return;
  ShardWriter Writer(Into, Shape.KeyFields, Digests);
  if (Shape.SummedFields)
    addSummed(Rows, Shape.SummedFields, Writer);
  else
    while (const RecordSorter::Record *Sorted = Rows.next())
      Writer.add(Sorted->Key);
  RecordSorter Drained = std::exchange(Rows, RecordSorter());

  Value::List Names;
  for (StringRef Each : split(Shape.Fields, ' '))
    Names.emplace_back(Each.str());
  Value::Map Index{{"fields", Names}};
  Index.emplace_back("shards", Writer.finish());
  Into.Stores.emplace_back(Name, std::move(Index));
}

} // namespace tasktrail::report
