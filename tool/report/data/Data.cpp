// Shards are held back until they outgrow index.html, and then all go to files.

#include "report/data/Data.h"
#include "analysis/Display.h"
#include "analysis/StageSum.h"
#include "report/sections/Part.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tasktrail::report {

constexpr uint64_t MostBytesInPage = 4 << 20;

SharedText Data::share(std::string_view Text) {
  auto [Entry, IsNew] =
      Numbers.try_emplace(Text, SharedText{uint32_t(Texts.size() + 1)});
  if (IsNew)
    Texts.emplace_back(Entry->first());
  return Entry->second;
}

template <class Describe>
SharedText Data::cached(const void *Of, Describe Text) {
  SharedText &Known = Described[Of];
  if (!Known.Number)
    Known = share(Text());
  return Known;
}

SharedText Data::share(const records::Site *At) {
  return At ? cached(At, [&] { return displaySite(*At); }) : SharedText();
}

SharedText Data::share(const records::Stage *In) {
  return cached(In, [&] { return stageName(In); });
}

SharedText Data::share(const records::Process *Proc) {
  return cached(Proc, [&] { return processName(*Proc); });
}

int64_t Data::originOf(const records::Process &Proc) {
  if (!FirstUnixNs)
    FirstUnixNs = Proc.StartUnixNs;
  return int64_t(Proc.StartUnixNs - *FirstUnixNs);
}

void Data::moveToFile(const std::string &Name, std::string &Json) {
  Target.append(pathOfFile(DataFolder, Name + ".js"),
                "receiveShard(\"" + Name + "\"," + Json + ")\n");
  std::string().swap(Json);
}

std::string Data::addShard(std::string Json) {
  std::string Name = utohexstr(xxh3_64bits(Json), /*LowerCase=*/true);
  auto [Added, IsNew] = Shards.try_emplace(Name, std::move(Json));
  if (!IsNew)
    return Name;
  bool WereInPage = ShardBytes <= MostBytesInPage;
  ShardBytes += Added->second.size();
  if (!WereInPage)
    moveToFile(Name, Added->second);
  else if (ShardBytes > MostBytesInPage)
    for (auto &[Each, Held] : Shards)
      moveToFile(Each, Held);
  return Name;
}

} // namespace tasktrail::report
