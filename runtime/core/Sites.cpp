// Numbers sites by what they say, so a library that is loaded again and again
// adds nothing.

#include "core/Sites.h"
#include "base/HashTable.h"
#include "base/Loss.h"

namespace tasktrail::rt {

Site **SitePages[4096];
static HashTable<Site> Sites;
static NameTable<SiteFamily> Families;

SiteFamily *findFamily(const Text &Name) { return Families.find(Name); }

static bool isSameSite(const SiteFacts &A, const SiteFacts &B) {
  return A.Kind == B.Kind && A.Policy == B.Policy && A.Flags == B.Flags &&
         A.Line == B.Line && A.Column == B.Column && A.Family == B.Family &&
         A.Object == B.Object && A.File == B.File && A.Function == B.Function &&
         A.Macro == B.Macro;
}

static Site *makeSite(const SiteFacts &Facts) TASKTRAIL_NEEDS_LOCK {
  auto Number = static_cast<uint32_t>(Sites.size() + 1);
  if (Number / SitesPerPage == std::size(SitePages)) {
    countLoss(Loss::OutOfMemory);
    return nullptr;
  }
  Site **&Page = SitePages[Number / SitesPerPage];
  if (!Page)
    Page = static_cast<Site **>(allocate(SitesPerPage * sizeof(void *)));
  Site *Made = Page ? create<Site>() : nullptr;
  if (!Made)
    return nullptr;
  static_cast<SiteFacts &>(*Made) = Facts;
  if (!keepText(Made->File) || !keepText(Made->Function) ||
      !keepText(Made->Macro))
    return nullptr;
  Made->Number = Made->Handle.id = Number;
  return Page[Number % SitesPerPage] = Made;
}

/// Within is any address in the site's executable or library.
static Site *internSite(SiteFacts &Facts, const Text &RuleName,
                        const void *Within) {
  Facts.Family = Families.intern(RuleName);
  if (!Facts.Family)
    return nullptr;
  if (const Mapping *Loaded = findMapping(reinterpret_cast<uintptr_t>(Within)))
    Facts.Object = Loaded->File;
  uint64_t Place = uint64_t(Facts.Line) << 32 | Facts.Column;
  uint64_t Hash = mixHash(Facts.File.hash() + Facts.Function.hash(), Place);
  return Sites.intern(
      mixHash(Hash, reinterpret_cast<uintptr_t>(Facts.Family)),
      [&](const Site &Known) { return isSameSite(Known, Facts); },
      [&]() TASKTRAIL_NEEDS_LOCK { return makeSite(Facts); });
}

Site *resolveNewSite(tasktrail_site &Handle) {
  const auto &Stored = *reinterpret_cast<const SiteRecord *>(
      reinterpret_cast<const char *>(&Handle) + Handle.record);
  auto TextOf = [&](uint32_t Field) {
    return Text::ofCString(Stored.text(Field));
  };
  SiteFacts Facts;
  Facts.Kind = Stored.Kind;
  Facts.Policy = Stored.Policy;
  Facts.Flags = Stored.Flags;
  Facts.Line = Stored.Line;
  Facts.Column = Stored.Column;
  Facts.File = TextOf(Stored.File);
  Facts.Function = TextOf(Stored.Function);
  Facts.Macro = TextOf(Stored.Macro);
  Site *Found = internSite(Facts, TextOf(Stored.Rule), &Handle);
  if (Found)
    __atomic_store_n(&Handle.id, Found->Number, __ATOMIC_RELEASE);
  return Found;
}

Site *siteAt(SiteKind Kind, uint16_t Flags, const Text &RuleName,
             const char *File, uint32_t Line, const char *Function) {
  SiteFacts Facts;
  Facts.Kind = Kind;
  Facts.Flags = Flags;
  Facts.Line = Line;
  Facts.File = Text::ofCString(File);
  if (Function && *Function)
    Facts.Function = Text::ofCString(Function);
  return internSite(Facts, RuleName, File);
}

bool logSite(Site &Entry) {
  if (Entry.isLogged())
    return true;
  return logModule(Entry.Object) &&
         define(Entry,
                record::Site{Entry.Number, static_cast<uint8_t>(Entry.Kind),
                             static_cast<uint8_t>(Entry.Policy),
                             numberOf(Entry.Object), Entry.Line, Entry.Column,
                             Entry.Family->Name, Entry.File, Entry.Function,
                             Entry.Macro, Entry.Flags});
}

} // namespace tasktrail::rt
