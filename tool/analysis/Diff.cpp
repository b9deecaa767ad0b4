// A key has moved if the set of files and lines that add it is another.

#include "analysis/Diff.h"
#include "analysis/Registry.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;
using records::Registration;

static bool hasPlace(ArrayRef<Registration> Among, const Registration &Wanted) {
  return any_of(Among, [&](const Registration &Each) {
    if (!Each.At || !Wanted.At)
      return Each.At == Wanted.At;
    return Each.At->File == Wanted.At->File && Each.At->Line == Wanted.At->Line;
  });
}

void ActiveKeys::start(ParserContext &Context) {
  Context.on<Registration>([this](const Registration &Given) {
    if (Given.Final != Registration::State::Active)
      return;
    auto &Places = Keys[{Given.Registry, Given.Key, Given.KeyHash}];
    if (!hasPlace(Places, Given))
      Places.push_back(Given);
  });
}

namespace {

struct Change : Registration {
  const char *What;
  const records::Site *Old, *New;
};

/// One of Places that Others lacks, or null.
const Registration *placeOnlyIn(ArrayRef<Registration> Places,
                                ArrayRef<Registration> Others) {
  for (const Registration &Each : Places)
    if (!hasPlace(Others, Each))
      return &Each;
  return nullptr;
}

class Changes final : public Listing<Change> {
public:
  Changes(ListingOptions Options, const ActiveKeys &Old, bool Moves)
      : Listing("changes", std::move(Options)), Old(Old), Moves(Moves) {
    field("registry", &Change::Registry);
    field("key", &Change::Key, Audience::Scripts);
    field("key", displayKey, Audience::People);
    field("change", &Change::What);
    field("old", &Change::Old);
    field("new", &Change::New);
  }

private:
  void subscribe(ParserContext &Context) override { New.start(Context); }

  void compare(ArrayRef<Registration> Before, ArrayRef<Registration> After) {
    if (Before.empty())
      return add({After[0], "added", nullptr, After[0].At});
    if (After.empty())
      return add({Before[0], "removed", Before[0].At, nullptr});
    const Registration *From = placeOnlyIn(Before, After);
    const Registration *To = placeOnlyIn(After, Before);
    if (Moves && (From || To))
      add({After[0], "moved", (From ? *From : Before[0]).At,
           (To ? *To : After[0]).At});
  }

  void complete() override {
    for (const auto &[Key, Places] : Old.Keys)
      New.Keys.try_emplace(Key);
    for (const auto &[Key, Places] : New.Keys) {
      auto Before = Old.Keys.find(Key);
      compare(Before == Old.Keys.end() ? ArrayRef<Registration>()
                                       : ArrayRef(Before->second),
              Places);
    }
  }

  const ActiveKeys &Old;
  ActiveKeys New;
  bool Moves;
};

} // namespace

std::unique_ptr<ListingBase> tasktrail::listChanges(ListingOptions Options,
                                                    const ActiveKeys &Old,
                                                    bool Moves) {
  return std::make_unique<Changes>(std::move(Options), Old, Moves);
}
