// Sorts the adds of both logs together, so that those of one key are adjacent.
// A key has moved if the two logs add it from different files or lines.

#include "analysis/Diff.h"
#include "analysis/Registry.h"
#include "support/Pack.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;
using records::Registration;
using records::Site;

namespace {

struct Add {
  const Site *At;
  bool InNewLog, KeyCut;
};

struct Change : Registration {
  const char *What;
  const Site *Old, *New;
};

bool hasPlace(ArrayRef<const Site *> Among, const Site *Wanted) {
  return any_of(Among, [&](const Site *Each) {
    if (!Each || !Wanted)
      return Each == Wanted;
    return Each->File == Wanted->File && Each->Line == Wanted->Line;
  });
}

/// The first of Places that Others lacks, if there is one.
std::optional<const Site *> placeOnlyIn(ArrayRef<const Site *> Places,
                                        ArrayRef<const Site *> Others) {
  for (const Site *Each : Places)
    if (!hasPlace(Others, Each))
      return Each;
  return std::nullopt;
}

class Changes final : public Listing<Change> {
public:
  Changes(ListingOptions Options, ActiveKeys &Keys, bool Moves)
      : Listing("changes", std::move(Options)), Keys(Keys), Moves(Moves) {
    field("registry", &Change::Registry);
    field("key", &Change::Key, Audience::Scripts);
    field("key", displayKey, Audience::People);
    field("change", &Change::What);
    field("old", &Change::Old);
    field("new", &Change::New);
  }

private:
  void subscribe(ParserContext &Context) override { Keys.start(Context); }

  void compare(const Registration &Of, ArrayRef<const Site *> Before,
               ArrayRef<const Site *> After) {
    if (Before.empty())
      return add({Of, "added", nullptr, After[0]});
    if (After.empty())
      return add({Of, "removed", Before[0], nullptr});
    std::optional<const Site *> From = placeOnlyIn(Before, After);
    std::optional<const Site *> To = placeOnlyIn(After, Before);
    if (Moves && (From || To))
      add({Of, "moved", From.value_or(Before[0]), To.value_or(After[0])});
  }

  void complete() override {
    for (const RecordSorter::Record *Next = Keys.Adds.next(); Next;) {
      std::string Packed(Next->Key);
      Registration Of;
      SmallVector<const Site *> Places[2];
      for (; Next && Next->Key == Packed; Next = Keys.Adds.next()) {
        Add Each = Unpacker(Next->Value).raw<Add>();
        Of.KeyCut = Each.KeyCut;
        if (!hasPlace(Places[Each.InNewLog], Each.At))
          Places[Each.InNewLog].push_back(Each.At);
      }
      Unpacker Parts(Packed);
      std::string Registry = Parts.keyText(), Key;
      Of.Registry = Registry;
      if (!Parts.Rest.empty())
        Of.Key = Key = Parts.keyText();
      compare(Of, Places[0], Places[1]);
    }
  }

  ActiveKeys &Keys;
  bool Moves;
};

} // namespace

void ActiveKeys::start(ParserContext &Context) {
  Context.on<Registration>(
      [this, InNewLog = Logs++ != 0](const Registration &Given) {
        if (Given.Final != Registration::State::Active)
          return;
        Packer Key;
        Key.keyText(Given.Registry);
        if (Given.Key)
          Key.keyText(*Given.Key).keyNumber(Given.KeyHash);
        Adds.add(Key, Packer().raw(Add{Given.At, InNewLog, Given.KeyCut}));
      });
}

std::unique_ptr<ListingBase>
tasktrail::listChanges(ListingOptions Options, ActiveKeys &Keys, bool Moves) {
  return std::make_unique<Changes>(std::move(Options), Keys, Moves);
}
