// Joins the parts of a value, cutting it at the longest text that a log keeps.

#include "core/Values.h"
#include "base/Gate.h"
#include "base/Loss.h"

namespace tasktrail::rt {

const ValueList ValueStack::None;

const ValueList &ValueStack::overwritten() {
  countLoss(Loss::HooksSkipped);
  return None;
}

static void append(Text &Joined, char *Bytes, const char *Data, size_t Size) {
  size_t Kept = std::min(Size, format::MaxTextSize - Joined.Size);
  copyBytes(Bytes + Joined.Size, Data, Kept);
  Joined.Data = Bytes;
  Joined.Size += Kept;
  Joined.TailSize += Size - Kept;
  Joined.TailHash = hashMore(Joined.TailHash, Data + Kept, Size - Kept);
}

void ValueStack::add(tasktrail_role Role, const char *Data, size_t Size) {
  ValueList &List = top();
  if (Role == tasktrail_role_instance) {
    List.Instance = mixHash(List.Instance, Text::of(Data, Size).hash());
  } else if (Role == tasktrail_role_link || Role == tasktrail_role_part_of) {
    uint64_t &Hash = Role == tasktrail_role_link ? List.Link : List.PartOf;
    if (Size)
      Hash = mixHash(Hash, Text::of(Data, Size).hash());
  } else if (Role == tasktrail_role_alias) {
    List.Aliases.appendText(Text::of(Data, Size));
  } else if (Role == tasktrail_role_entry) {
    if (List.Parts && !List.Joined.isNull())
      List.Aliases.appendText(List.Joined);
    List.Parts = 0;
    List.HasEntries = true;
  } else if (Role == tasktrail_role_trace_parent) {
    List.TraceParentSize = Data ? std::min(Size, sizeof(List.TraceParent)) : 0;
    copyBytes(List.TraceParent, Data, List.TraceParentSize);
  } else {
    bool IsGroup = Role == tasktrail_role_group;
    char *Room = (IsGroup ? GroupBytes : Bytes)[Depth % Capacity];
    Text &Joined = IsGroup ? List.Group : List.Joined;
    if ((IsGroup ? List.GroupParts : List.Parts)++)
      append(Joined, Room, ".", 1);
    else
      Joined = {};
    if (Data)
      append(Joined, Room, Data, Size);
  }
}

TASKTRAIL_RARE void LoggedText::showHash(uint64_t Hash) {
  constexpr std::string_view Prefix = "hash:";
  copyBytes(Hidden, Prefix.data(), Prefix.size());
  for (size_t At = sizeof(Hidden); At-- != Prefix.size(); Hash >>= 4)
    Hidden[At] = "0123456789abcdef"[Hash & 15];
  Shown = {Hidden, sizeof(Hidden)};
}

} // namespace tasktrail::rt
