// A near miss is a few edits away, or contains what was typed.

#include "analysis/NearMisses.h"

using namespace llvm;
using namespace tasktrail;

void NearMisses::consider(StringRef Known) {
  constexpr size_t Kept = 3;
  unsigned Limit = std::min<size_t>(2 + Typed.size() / 8, 4);
  unsigned Distance = Known.edit_distance_insensitive(Typed, true, Limit);
  bool Edited = Distance <= Limit && Distance < Typed.size();
  if (!Edited && (Typed.size() < 3 || !Known.contains_insensitive(Typed)))
    return;
  Best.emplace(Distance, Known);
  if (Best.size() > Kept)
    Best.erase(std::prev(Best.end()));
}

std::string NearMisses::suggestion() const {
  std::string Text;
  for (const auto &[Distance, Name] : Best)
    Text += (Text.empty() ? "; did you mean '" : " or '") + Name + "'";
  return Text.empty() ? Text : Text + "?";
}
