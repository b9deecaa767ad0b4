// The commands about what a program registered.

#include "analysis/Diff.h"
#include "analysis/Display.h"
#include "analysis/Registry.h"
#include "cli/ListingCommand.h"
#include "support/NearMisses.h"

using namespace llvm;
using namespace tasktrail;
using records::Registration;

static std::vector<Flag> registryFlags() {
  return withLogListingFlags(
      {{"registry", "NAME", "Only this registry, or those of a glob"}});
}

static RegistrationFilter inChosenRegistry(const Arguments &Given) {
  return [Name = Given.value("registry")](const Registration &Each) {
    return !Name || matchesKey(*Name, Each.Registry);
  };
}

/// Makes the exit status 1 if the listing has any row.
static Expected<int> findings(Expected<int> Status, const ListingCommand &Of) {
  if (Status && Of.Rows)
    return ExitFinding;
  return Status;
}

static Expected<int> runRegistry(const Arguments &Given) {
  return ListingCommand(Given).listLog(0, [&](ListingOptions Options) {
    return listRegistrations(std::move(Options), inChosenRegistry(Given));
  });
}

static const Registered<Command>
    Registry({"registry", "[LOG]", "List every registration, in order",
              "tasktrail registry --registry udf --format csv", registryFlags(),
              runRegistry});

static Expected<int> runWhere(const Arguments &Given) {
  StringRef Pattern = Given.Operands[0];
  NearMisses Close(Pattern);
  RegistrationFilter Chosen = inChosenRegistry(Given);
  bool Found = false;
  int64_t Searched = 0;
  auto Matches = [&](const Registration &Each) {
    if (!Each.Key || !Chosen(Each))
      return false;
    ++Searched;
    if (namesKey(Pattern, Each.Registry, *Each.Key) ||
        (Each.KeyCut && Pattern.starts_with(*Each.Key)))
      return Found = true;
    if (!Found)
      Close.consider(*Each.Key);
    return false;
  };
  ListingCommand Listing(Given);
  Listing.Headings = false;
  Expected<int> Status = Listing.listLog(1, [&](ListingOptions Options) {
    return listRegistrations(std::move(Options), Matches);
  });
  if (!Status || Found)
    return Status;
  std::string Verdict = Searched > 1
                            ? "is not among the " + displayCount(Searched) +
                                  " keys that were recorded"
                        : Searched ? "is not the one key that was recorded"
                                   : "was not found, as no key was recorded";
  tell("'" + Pattern + "' " + Verdict + Listing.Within + Close.suggestion());
  tell(
      "only adds that a rule names are recorded, and only in code that was "
      "built with the plugin: a prebuilt library may still have registered it");
  if (!*Listing.Within)
    tell("`tasktrail missing` finds a registration that the linker dropped");
  return ExitFinding;
}

static const Registered<Command>
    Where({"where", "KEY [LOG]",
           "Show where a key, or a glob of keys, was registered",
           "tasktrail where 'sub*'", registryFlags(), runWhere});

static Expected<int> runDuplicates(const Arguments &Given) {
  ListingCommand Listing(Given);
  auto Make = [&](ListingOptions Options) {
    return listDuplicates(std::move(Options), inChosenRegistry(Given));
  };
  return findings(Listing.listLog(0, Make), Listing);
}

static const Registered<Command>
    Duplicates({"duplicates", "[LOG]",
                "List keys that were registered twice; exit 1 if any",
                "tasktrail run --dry-run -- ./engine && tasktrail duplicates",
                registryFlags(), runDuplicates});

static Expected<int> runDiff(const Arguments &Given) {
  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();
  ActiveKeys Keys;
  Driver OldRun;
  OldRun.add(Keys, [](const Output &) {});
  Expected<int> OldStatus = Session->run(OldRun);
  if (!OldStatus)
    return OldStatus;

  ListingCommand Listing(Given);
  auto Make = [&](ListingOptions Options) {
    return listChanges(std::move(Options), Keys, !Given.has("no-moves"));
  };
  Expected<int> Status = findings(Listing.listLog(1, Make), Listing);
  if (!Status)
    return Status;
  return std::max(*Status, *OldStatus);
}

static const Registered<Command>
    Diff({"diff", "OLD NEW",
          "List keys that were added, removed or moved; exit 1 if any",
          "tasktrail diff logs/before logs/after",
          withLogListingFlags({{"no-moves", "",
                                "Ignore where keys are registered"}}),
          runDiff});
