// The commands that read binaries.

#include "analysis/Display.h"
#include "analysis/Sites.h"
#include "cli/Binary.h"
#include "cli/ListingCommand.h"
#include "cli/Shell.h"
#include "reader/Input.h"
#include "support/NearMisses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace tasktrail;

/// Whether a linker takes the file.
static bool isLinkerInput(const std::string &Path) {
  file_magic Kind;
  return !identify_magic(Path, Kind) &&
         (Kind == file_magic::archive || Kind == file_magic::bitcode ||
          Kind == file_magic::elf_relocatable ||
          kindOfBinary(Path) == BinaryKind::Library);
}

/// A folder stands for the archives, libraries and objects below it.
static Expected<std::vector<std::string>> listFiles(ArrayRef<StringRef> Named) {
  std::vector<std::string> Paths;
  for (StringRef Path : Named) {
    if (!sys::fs::is_directory(Path)) {
      Paths.push_back(Path.str());
      continue;
    }
    std::set<std::string> Below;
    std::error_code Failed;
    for (sys::fs::recursive_directory_iterator
             Each(Path, Failed, /*follow_symlinks=*/false),
         End;
         !Failed && Each != End; Each.increment(Failed))
      if (Each->type() == sys::fs::file_type::regular_file &&
          isLinkerInput(Each->path()))
        Below.insert(Each->path());
    if (Failed)
      return fileError(Path, Failed.message());
    if (Below.empty())
      return fileError(Path, "it has no archive, library or object");
    append_range(Paths, Below);
  }
  return Paths;
}

static Error readFiles(SiteTables &Tables, ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    if (Error Failed = Tables.readFile(Path))
      return Failed;
  return Error::success();
}

static Expected<int> runSites(const Arguments &Given) {
  Expected<std::vector<std::string>> Files = listFiles(Given.Operands);
  if (!Files)
    return Files.takeError();
  SiteTables Tables;
  if (Error Failed = readFiles(Tables, *Files))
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
           escapeForShell(Path) + " -Wl,--no-whole-archive (in CMake, " +
           "$<LINK_LIBRARY:WHOLE_ARCHIVE,...> or an OBJECT library)";
  case Container::Linked:
    if (kindOfBinary(Path) == BinaryKind::Program)
      return Path + " is another program, and no part of " + Program.str();
    return Path + " registers the key only if it is loaded, and " +
           Program.str() + " does not load it as it starts; link with " +
           "-Wl,--no-as-needed " + escapeForShell(Path) + ", or dlopen it";
  case Container::Object:
    break;
  }
  return Path + " is not in " + Program.str() + "; add it to the link";
}

/// Says what was searched, and where else the key may be.
static void tellNoSuchKey(StringRef Key, StringRef Program,
                          ArrayRef<TableSite> Loaded,
                          ArrayRef<TableSite> Inputs) {
  std::vector<TableSite> Sites = Loaded;
  append_range(Sites, Inputs);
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

  std::vector<TableSite> Suspects = findUnlinkedComputed(Loaded, Inputs);
  for (const TableSite &Each : Suspects)
    tell(Twine(Each.At->Object) + " may add it: it computes a key of '" +
         Each.Rule + "' at " + displayLocation(*Each.At) +
         ", which is not in " + Program);
  std::set<std::string_view> Told;
  for (const TableSite &Each : Suspects)
    if (Told.insert(Each.Path).second)
      tell(remedy(Each, Program));
}

/// An archive or an object has every site that it was given, so taking it for
/// the program would call them all linked.
static Error checkProgram(StringRef Program, ArrayRef<std::string> Files) {
  if (kindOfBinary(Program) == BinaryKind::Program || !sys::fs::exists(Program))
    return Error::success();
  for (const std::string &Path : Files)
    if (kindOfBinary(Path) == BinaryKind::Program)
      return usageError(Program + " is not a program, but " + Path +
                        " is; name the program first");
  return Error::success();
}

/// A build folder also has the objects that its libraries were made from.
static void dropRepeatedObjects(std::vector<Candidate> &Found,
                                ArrayRef<StringRef> Named) {
  auto PlaceOf = [](const Candidate &Of) {
    return std::tuple(Of.Rule, Of.Key, Of.At->File, Of.At->Line);
  };
  std::set<decltype(PlaceOf({}))> InLibraries;
  for (const Candidate &Each : Found)
    if (Each.In != Container::Object)
      InLibraries.insert(PlaceOf(Each));
  erase_if(Found, [&](const Candidate &Each) {
    return Each.In == Container::Object && InLibraries.count(PlaceOf(Each)) &&
           !is_contained(Named, StringRef(Each.Path));
  });
}

static Expected<int> runMissing(const Arguments &Given) {
  StringRef Key = Given.Operands[0], Program = Given.Operands[1];
  ArrayRef<StringRef> Named = ArrayRef(Given.Operands).drop_front(2);
  Expected<std::vector<std::string>> Files = listFiles(Named);
  if (!Files)
    return Files.takeError();
  if (Error Failed = checkProgram(Program, *Files))
    return std::move(Failed);
  // Each has its own tables, as a library may be in both, and a table holds a
  // site of one file only once.
  SiteTables Loaded, Inputs;
  if (Error Failed = Loaded.readFile(Program))
    return std::move(Failed);
  if (Error Failed = readFiles(Loaded, loadedLibraries(Program, *Files)))
    return std::move(Failed);
  if (Error Failed = readFiles(Inputs, *Files))
    return std::move(Failed);
  std::vector<Candidate> Found =
      findCandidates(Key, Loaded.sites(), Inputs.sites());
  dropRepeatedObjects(Found, Named);
  if (Error Failed =
          ListingCommand(Given).listAlone(false, [&](ListingOptions Options) {
            return listCandidates(std::move(Options), Found);
          }))
    return std::move(Failed);

  if (Found.empty())
    tellNoSuchKey(Key, Program, Loaded.sites(), Inputs.sites());
  if (Found.empty() && Named.empty())
    tell("what the linker dropped is not in " + Program +
         "; after it, name the archives that it was linked from, or the build "
         "folder");
  std::set<std::string_view> Told;
  for (const Candidate &Each : Found)
    if (!Each.Linked && Told.insert(Each.Path).second)
      tell(remedy(Each, Program));
  return Found.empty() || !Told.empty() ? ExitFinding : ExitDone;
}

static const Registered<Command> Missing(
    {"missing", "KEY PROGRAM [FILE...]",
     "Find a key's sites in libraries, and whether the program has them",
     "tasktrail missing zstd engine build", withListingFlags({}), runMissing});
