// The commands that read binaries.

#include "analysis/Display.h"
#include "analysis/Sites.h"
#include "cli/ListingCommand.h"
#include "support/NearMisses.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;

static Error readFiles(SiteTables &Tables, ArrayRef<StringRef> Paths) {
  for (StringRef Path : Paths)
    if (Error Failed = Tables.readFile(Path))
      return Failed;
  return Error::success();
}

static Expected<int> runSites(const Arguments &Given) {
  SiteTables Tables;
  if (Error Failed = readFiles(Tables, Given.Operands))
    return std::move(Failed);
  std::vector<TableSite> Sites = Tables.sites();
  if (Given.has("skipped"))
    erase_if(Sites, [](const TableSite &Each) { return !Each.Skipped; });
  bool ManyObjects = any_of(Sites, [&](const TableSite &Each) {
    return Each.At->Object != Sites.front().At->Object;
  });
  if (Error Failed = ListingCommand(Given).listAlone(
          ManyObjects, [&](ListingOptions Options) {
            return listSites(std::move(Options), Sites);
          }))
    return std::move(Failed);
  return ExitDone;
}

static const Registered<Command> Sites(
    {"sites", "FILE...", "List what the plugin rewrote or skipped in binaries",
     "tasktrail sites --skipped engine libudf.so",
     withListingFlags({{"skipped", "",
                        "Only the sites that were left as written"}}),
     runSites});

static std::string remedy(const TableSite &Unlinked, StringRef Program) {
  std::string Path(Unlinked.Path);
  switch (Unlinked.In) {
  case Container::Archive:
    return "a linker drops the members of " + Path +
           " that nothing refers to; to keep them, link with "
           "-Wl,--whole-archive " +
           Path + " -Wl,--no-whole-archive (in CMake, " +
           "$<LINK_LIBRARY:WHOLE_ARCHIVE,...> or an OBJECT library)";
  case Container::Linked:
    return Path + " registers the key only if it is loaded; if `ldd " +
           Program.str() + "` lacks it, link with " + "-Wl,--no-as-needed " +
           Path + ", or dlopen it";
  case Container::Object:
    break;
  }
  return Path + " is not in " + Program.str() + "; add it to the link";
}

/// Says what was searched, and where else the key may be. The first Own sites
/// are the program's.
static void tellNoSuchKey(StringRef Key, StringRef Program,
                          ArrayRef<TableSite> Sites, size_t Own) {
  NearMisses Close(Key);
  int64_t Constant = 0, Computed = 0;
  for (const TableSite &Each : Sites)
    if (Each.Kind == SiteKind::Add) {
      ++(Each.Key ? Constant : Computed);
      if (Each.Key)
        Close.consider(*Each.Key);
    }
  tell("no site in these files adds the constant key '" + Key + "'" +
       Close.suggestion());
  if (Sites.empty())
    return tell(
        "they have no sites at all: no rule matched their code, or they were "
        "built without `tasktrail flags`");
  tell("searched the adds with a constant key (" + displayCount(Constant) +
       "), but not those that compute theirs (" + displayCount(Computed) +
       "), nor code that was built without the plugin");
  for (const std::string &Line : describeLeftAlone(Sites))
    tell(Line);

  std::vector<TableSite> Suspects =
      findUnlinkedComputed(Sites.take_front(Own), Sites.drop_front(Own));
  for (const TableSite &Each : Suspects)
    tell(Twine(Each.At->Object) + " may add it: it computes a key of '" +
         Each.Rule + "' at " + displayLocation(*Each.At) +
         ", which is not in " + Program);
  std::set<std::string_view> Told;
  for (const TableSite &Each : Suspects)
    if (Told.insert(Each.Path).second)
      tell(remedy(Each, Program));
}

static Expected<int> runMissing(const Arguments &Given) {
  StringRef Key = Given.Operands[0], Program = Given.Operands[1];
  SiteTables Tables;
  if (Error Failed = Tables.readFile(Program))
    return std::move(Failed);
  size_t Own = Tables.sites().size();
  if (Error Failed = readFiles(Tables, ArrayRef(Given.Operands).drop_front(2)))
    return std::move(Failed);
  std::vector<Candidate> Found = findCandidates(
      Key, Tables.sites().take_front(Own), Tables.sites().drop_front(Own));
  if (Error Failed =
          ListingCommand(Given).listAlone(false, [&](ListingOptions Options) {
            return listCandidates(std::move(Options), Found);
          }))
    return std::move(Failed);

  if (Found.empty())
    tellNoSuchKey(Key, Program, Tables.sites(), Own);
  std::set<std::string_view> Told;
  for (const Candidate &Each : Found)
    if (!Each.Linked && Told.insert(Each.Path).second)
      tell(remedy(Each, Program));
  return Found.empty() || !Told.empty() ? ExitFinding : ExitDone;
}

static const Registered<Command> Missing(
    {"missing", "KEY PROGRAM [FILE...]",
     "Find a key's sites in libraries, and whether the program has them",
     "tasktrail missing zstd engine build/*.a", withListingFlags({}),
     runMissing});
