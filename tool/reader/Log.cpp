// Finds the files of a log, tells their formats and reads them in turn.

#include "reader/Log.h"
#include "internal/log_folder.h"
#include "internal/log_format.h"
#include "reader/Caveat.h"
#include "reader/Joins.h"
#include "reader/SelectedTotals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;
using namespace tasktrail;

constexpr size_t StartSize = 1 << 20, MagicSize = 4096;

static std::string formatNames() {
  std::string Names;
  for (const InputFormat &Format : reverse(Registered<InputFormat>::all()))
    if (!Format.Name.empty())
      Names += (Names.empty() ? "" : " or ") + Format.Name.str();
  return Names;
}

/// Leaves Format null for a file of no known format.
Expected<Log::Member> Log::identify(StringRef Path) {
  Expected<std::unique_ptr<Input>> Opened = Input::open(Path);
  if (!Opened)
    return Opened.takeError();
  Member File{Path.str(), nullptr, {}, 0, std::move(*Opened)};
  for (bool ByMagic : {true, false}) {
    std::string Start(ByMagic ? MagicSize : StartSize, '\0');
    Start.resize(File.Opened->read(0, Start.data(), Start.size()));
    for (const InputFormat &Format : Registered<InputFormat>::all()) {
      if (Format.HasMagic != ByMagic || !Format.Recognizes(Start, Path))
        continue;
      File.Format = &Format;
      if (Format.Order)
        File.Order = Format.Order(Start);
      if (Format.Clock)
        File.Clock = Format.Clock(Start);
      if (Format.Image)
        File.Image = Format.Image(Start);
      File.MayJoin = Format.MayJoin && Format.MayJoin(Start);
      if (ByMagic)
        File.Identity = xxh3_64bits(Start);
      return std::move(File);
    }
  }
  return std::move(File);
}

static Error notALog(Input &File) {
  if (!File.failure().empty())
    return fileError(File.name(), File.failure());
  char First;
  if (!File.read(0, &First, 1))
    return fileError(File.name(), "the file is empty");
  return fileError(File.name(), "not a " + formatNames() + " log");
}

Error Log::listFolder() {
  std::vector<std::string> Files;
  std::error_code Failed;
  // Only a run that is still going has a drop folder, and only root can enter
  // it.
  for (const std::string &Folder : {Path + "/" + DropFolderPath, Path}) {
    Failed.clear();
    for (sys::fs::directory_iterator Entry(Folder, Failed, Folder == Path), End;
         !Failed && Entry != End; Entry.increment(Failed))
      if (auto Status = Entry->status();
          Status && sys::fs::is_regular_file(*Status))
        Files.push_back(Entry->path());
  }
  if (Failed)
    return fileError(Path, Failed.message());
  // The first failure is the one reported.
  llvm::sort(Files);

  std::set<uint64_t> Identities;
  for (StringRef Name : Files) {
    Expected<Member> File = identify(Name);
    if (!File) {
      Unreadable.push_back(toString(File.takeError()));
    } else if (File->Identity && !Identities.insert(File->Identity).second) {
      Copies.push_back(Name.str());
    } else if (File->Format) {
      File->Opened.reset();
      Members.push_back(std::move(*File));
    } else if (Name.contains(format::FileExtension)) {
      Unreadable.push_back(toString(notALog(*File->Opened)));
    }
  }
  if (Members.empty() && !Unreadable.empty())
    return createStringError(inconvertibleErrorCode(), Unreadable.front());
  if (Members.empty())
    return fileError(Path, "the folder holds no " + formatNames() + " log");
  llvm::sort(Members, [](const Member &A, const Member &B) {
    return A.Order != B.Order ? A.Order < B.Order
                              : StringRef(A.Path).compare_numeric(B.Path) < 0;
  });
  return Error::success();
}

Expected<Log> Log::open(StringRef Path) {
  Log Opened;
  Opened.Path = Path.str();
  if (Path != "-" && sys::fs::is_directory(Path)) {
    if (Error Failed = Opened.listFolder())
      return std::move(Failed);
    return std::move(Opened);
  }
  Expected<Member> File = identify(Path);
  if (!File)
    return File.takeError();
  if (!File->Format)
    return notALog(*File->Opened);
  Opened.Members.push_back(std::move(*File));
  return std::move(Opened);
}

Error Log::readMember(Member &File, Sink &Into) {
  std::unique_ptr<Input> Reopened;
  if (!File.Opened)
    if (Error Failed = Input::open(File.Path).moveInto(Reopened))
      return Failed;
  Input &Bytes = File.Opened ? *File.Opened : *Reopened;
  if (Error Failed = File.Format->Read(Bytes, Into))
    return Failed;
  if (!Bytes.failure().empty())
    Into.problem(nullptr, "read_failed", Bytes.name() + ": " + Bytes.failure());
  return Error::success();
}

Error Log::joinJobs(Sink &For) {
  using namespace records;
  if (For.wantsOnly<Process>() ||
      none_of(Members, [](const Member &Each) { return Each.MayJoin; }))
    return Error::success();
  For.Joined = &For.make<Joins>();
  for (; For.Joined->phase() != Joins::Phase::Done; For.Joined->advance()) {
    Sink Pass;
    Pass.OnlyRank = For.OnlyRank;
    Pass.Progress = For.Progress;
    Pass.Joined = For.Joined;
    // The reader tells Joined of the jobs that it looks up for these.
    for (std::string_view Kind :
         {Job::Kind, Registration::Kind, Event::Kind, Artifact::Kind})
      Pass.subscribe(Kind, [](const void *) {}, /*KeepsPointers=*/false);
    if (Error Failed = readMembers(Pass))
      return Failed;
  }
  return Error::success();
}

/// Some of a selection depends on what comes later in the log: when the run
/// starts and ends, and how long each job takes.
Error Log::completeSelection(const Sink &For) {
  using namespace records;
  Selection &Chosen = *For.Chosen;
  auto ReadAll = [&](Selection *Within, std::string_view Kind,
                     RecordHandler Handle) {
    Sink Pass;
    Pass.OnlyRank = For.OnlyRank;
    Pass.Progress = For.Progress;
    Pass.Chosen = Within;
    Pass.Joined = For.Joined;
    Pass.subscribe(Kind, std::move(Handle), /*KeepsPointers=*/false);
    return readMembers(Pass);
  };
  if (Chosen.byTime() && !Chosen.RunStartUnixNs) {
    auto AddProcess = [&](const Census &End) {
      const Process &Proc = *End.Proc;
      Chosen.RunStartUnixNs = std::min(
          Chosen.RunStartUnixNs.value_or(UINT64_MAX), Proc.StartUnixNs);
      Chosen.RunEndUnixNs =
          std::max(Chosen.RunEndUnixNs, Proc.StartUnixNs + End.EndNs);
    };
    // A selection of no time at all lets a reader skip to each process's end.
    Selection Nothing;
    Nothing.LastNs = 0;
    Nothing.RunEndUnixNs = UINT64_MAX;
    if (Error Failed =
            ReadAll(&Nothing, Census::Kind, handlerOf<Census>(AddProcess)))
      return Failed;
  }
  // A Job record has its own wall time, so `jobs` needs no second pass.
  if (Chosen.SlowerThanNs && !Chosen.SlowJobs &&
      !For.wantsOnly<Job, CounterName, Process, Problem, Caveat>()) {
    IdSet Slow;
    auto AddJob = [&](const Job &Given) { Slow.insert(Given.Task); };
    if (Error Failed = ReadAll(&Chosen, Job::Kind, handlerOf<Job>(AddJob)))
      return Failed;
    Chosen.SlowJobs = std::move(Slow);
  }
  return Error::success();
}

Error Log::read(Sink &Into) {
  for (const std::string &Copy : std::exchange(Copies, {}))
    Into.Note(Copy + " is a copy of another log there, and is left out");
  if (Error Failed = joinJobs(Into))
    return Failed;
  if (Into.Chosen) {
    if (Error Failed = completeSelection(Into))
      return Failed;
    sumSelectedRecords(Into);
  }
  return readMembers(Into);
}

Error Log::readMembers(Sink &Into) {
  for (const Member &Each : Members)
    if (Each.Image.ProcessId)
      Into.Images.emplace(Each.Image.ProcessId, Each.Image);
  for (const Member &Each : Members)
    if (Each.Clock.Id &&
        Each.Clock.MeasuredTicks > Into.Clocks[Each.Clock.Id].MeasuredTicks)
      Into.Clocks[Each.Clock.Id] = Each.Clock;
  std::function<void(double)> Overall = Into.Progress;
  std::vector<std::string> Refused;
  for (size_t Index = 0; Index != Members.size(); ++Index) {
    Into.Progress = [&](double Part) {
      Overall((double(Index) + Part) / double(Members.size()));
    };
    if (Error Failed = readMember(Members[Index], Into))
      Refused.push_back(toString(std::move(Failed)));
  }
  Into.Progress = Overall;

  if (!Into.processes() && !Refused.empty())
    return createStringError(inconvertibleErrorCode(), Refused.front());
  if (!Into.processes() && Into.OnlyRank)
    return fileError(Path, "no process has rank " + Twine(*Into.OnlyRank));
  for (const std::string &Cause : concat<std::string>(Unreadable, Refused))
    Into.problem(nullptr, "unreadable_file", Cause);
  return Error::success();
}
