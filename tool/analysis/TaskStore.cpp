// Packs each task into about 20 bytes, since a log may hold a hundred million.

#include "analysis/TaskStore.h"

using namespace llvm;
using namespace tasktrail;

/// Finding a task by number decodes its run from the start.
constexpr uint64_t LongestNumberRun = 16;
/// Seven numbers of at most ten bytes each.
constexpr size_t LargestTask = 70;

void TaskStore::RunIndex::add(uint64_t Key, uint64_t Offset, bool Continues) {
  if (Latest.Count && Continues) {
    ++Latest.Count;
    return;
  }
  if (Latest.Count && Unsorted)
    Unsorted->add(Latest);
  Latest = {Key, Offset, 1};
}

SpillVector<TaskStore::Run> &TaskStore::RunIndex::sorted() {
  if (Unsorted) {
    Unsorted->add(Latest);
    while (const Run *Next = Unsorted->next())
      Sorted.add(*Next);
    Unsorted.reset();
  }
  return Sorted;
}

uint64_t TaskStore::saveJob(const records::JobRef *Job) {
  if (!Job)
    return 0;
  auto &[Task, Saved] = RecentJobs[Job->Task.Number % RecentJobs.size()];
  if (!Task || Task != packId(Job->Task)) {
    Task = packId(Job->Task);
    Saved = JobNames.addText(Job->Name) + 1;
  }
  return Saved;
}

std::optional<std::string> TaskStore::jobName(const StoredTask &Of) {
  if (!Of.Job)
    return std::nullopt;
  std::string Name;
  JobNames.text(Of.Job - 1, Name);
  return Name;
}

StoredTask TaskStore::add(const records::Task &Added) {
  StoredTask Task{packId(Added.id()), packId(Added.Parent), Added.TimeNs,
                  Added.RunNs,        Added.CompileNs,      Added.At,
                  Added.In,           saveJob(Added.Job)};
  auto [Known, IsNew] =
      PlaceNumbers.try_emplace({Task.At, Task.In}, Places.size());
  if (IsNew)
    Places.push_back(Known->first);

  uint64_t Offset = Tasks.size();
  Packed.clear();
  for (uint64_t Field : {Task.Number, Task.Parent, Task.TimeNs, Task.RunNs,
                         Task.CompileNs, Known->second, Task.Job})
    Packed.number(Field);
  Tasks.write(Offset, Packed.Bytes.data(), Packed.Bytes.size());

  const Run &Numbers = ByNumber.Latest;
  ByNumber.add(Task.Number, Offset,
               Numbers.Count < LongestNumberRun &&
                   Task.Number == Numbers.Key + Numbers.Count);
  if (Task.Parent != ByParent.Latest.Key)
    Parents.insert({0, Task.Parent});
  ByParent.add(Task.Parent, Offset, Task.Parent == ByParent.Latest.Key);
  return Task;
}

StoredTask TaskStore::read(uint64_t &Offset) {
  char Bytes[LargestTask];
  Tasks.read(Offset, Bytes, sizeof(Bytes));
  Unpacker From({Bytes, sizeof(Bytes)});
  StoredTask Task{From.number(), From.number(), From.number(), From.number(),
                  From.number()};
  std::tie(Task.At, Task.In) = Places[From.number()];
  Task.Job = From.number();
  Offset += sizeof(Bytes) - From.Rest.size();
  return Task;
}

std::optional<StoredTask> TaskStore::find(uint64_t Number) {
  SpillVector<Run> &Runs = ByNumber.sorted();
  uint64_t After =
      Runs.partitionPoint([&](const Run &Each) { return Each.Key <= Number; });
  Run Found = After ? Runs.get(After - 1) : Run();
  if (Number - Found.Key >= Found.Count)
    return std::nullopt;
  for (; Found.Key != Number; ++Found.Key)
    read(Found.Offset);
  return read(Found.Offset);
}

void TaskStore::forEachChild(uint64_t Parent,
                             function_ref<void(const StoredTask &)> Visit) {
  if (!Parents.contains({0, Parent}))
    return;
  SpillVector<Run> &Runs = ByParent.sorted();
  uint64_t Index =
      Runs.partitionPoint([&](const Run &Each) { return Each.Key < Parent; });
  for (; Index != Runs.size() && Runs.get(Index).Key == Parent; ++Index)
    for (Run Children = Runs.get(Index); Children.Count; --Children.Count)
      Visit(read(Children.Offset));
}
