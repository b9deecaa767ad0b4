// What the numbers in a native log stand for.

#ifndef TASKTRAIL_READER_NATIVE_CATALOG_H
#define TASKTRAIL_READER_NATIVE_CATALOG_H

#include "internal/site_table.h"
#include "reader/native/ChunkFile.h"
#include "reader/native/Cursor.h"
#include "reader/native/JobNames.h"
#include "reader/native/Stacks.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace tasktrail::native {

class JobDetails;

struct SiteEntry : records::Site {
  /// The registry's name, the compile engine, or the function of the rule.
  std::string_view Rule;
  SiteKind Kind = SiteKind::Spawn;
  /// SiteFlags. Format 1 has none.
  uint32_t Flags = 0;
  DuplicatePolicy Policy = DuplicatePolicy::Both;
  uint32_t Module = 0;
};

/// Definitions by number. An intact log's numbers are small, so those are also
/// in an array.
template <class T> class Definitions {
public:
  T &define(uint32_t Number, T &Made) {
    if (Number < MostInArray) {
      Array.resize(std::max<size_t>(Array.size(), Number + 1));
      Array[Number] = &Made;
    }
    return *(All[Number] = &Made);
  }
  T *lookup(uint32_t Number) const {
    return LLVM_LIKELY(Number < Array.size()) ? Array[Number]
                                              : All.lookup(Number);
  }
  const llvm::DenseMap<uint32_t, T *> &all() const { return All; }

private:
  static constexpr uint32_t MostInArray = 1 << 16;
  llvm::SmallVector<T *, 0> Array;
  llvm::DenseMap<uint32_t, T *> All;
};

/// A lookup gives null for 0, and for a number whose definition was lost.
class Catalog {
public:
  Catalog(ChunkFile &File, Sink &Into);
  /// Reads the definitions, and fills in what they say of the process.
  void read(records::Process &Described);

  const SiteEntry *site(uint32_t Number) { return find(Sites, Number); }
  const records::Stage *stage(uint32_t Number) { return find(Stages, Number); }
  const records::Stack *callers(uint32_t Number) {
    return find(Stacks, Number);
  }
  const records::Stack *sampleStack(std::string_view Frames);

  const llvm::DenseMap<uint32_t, SiteEntry *> &sites() const {
    return Sites.all();
  }
  const ModuleTable &modules() const { return Modules; }
  /// The paths of libraries that were loaded, and that no record refers to.
  std::vector<std::string_view> Loaded;

  /// Equal names give the same object. Delivers the CounterName of a new one.
  const std::string_view &counter(const Text &Name);

  records::Id task(uint64_t Number) const {
    bool IsKnown = Number >= File.header().FirstTask || isContinued(Number);
    return {Proc->Index, IsKnown ? Number : 0};
  }
  /// Whether the task is from before a fork, and went on here for its job. It
  /// then counts as another task, below the one that the ancestor has.
  bool isContinued(uint64_t Task) const {
    return !Continued.empty() && Continued.contains(Task);
  }
  /// Such a task has nothing to return to, and so ends with its process.
  bool endedWithProcess(uint64_t Task) const {
    return isContinued(Task) && !Proc->Live;
  }
  /// The parent of a task whose spawn names that one, in that job.
  LLVM_ATTRIBUTE_ALWAYS_INLINE records::Id parent(uint64_t Task, uint64_t Named,
                                                  uint64_t Job) const {
    if (LLVM_UNLIKELY(Into.Joined))
      return joinedParent(Task, Named, Job);
    return task(isWorker(Task) ? 0 : Named);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE records::Record
  record(uint64_t Task, uint64_t Job, uint64_t Ticks) {
    return {Proc, task(Task), Jobs.find(jobOf(Task, Job)), File.timeOf(Ticks)};
  }
  /// A worker's records name the job that started it, until it proved one.
  uint64_t jobOf(uint64_t Task, uint64_t Job) const {
    return isWorker(Task) ? 0 : Job;
  }
  bool isWorker(uint64_t Task) const {
    return !Workers.empty() && Workers.contains(Task);
  }

  JobNames Jobs;
  /// Tasks, as the survey finds them.
  llvm::DenseSet<uint64_t> Workers, Continued;
  /// Null until they are needed.
  std::shared_ptr<JobDetails> Details;
  /// Set once the process is announced.
  const records::Process *Proc = nullptr;
  uint64_t Records = 0;
  std::vector<records::ThreadName> ThreadNames;
  /// Some number was used and never defined.
  bool Undefined = false;

private:
  template <class T> T *find(const Definitions<T> &Table, uint32_t Number) {
    T *Found = Table.lookup(Number);
    if (LLVM_UNLIKELY(Number && !Found))
      Undefined = true;
    return Found;
  }
  records::Id joinedParent(uint64_t Task, uint64_t Named, uint64_t Job) const;
  struct Loader;

  ChunkFile &File;
  Sink &Into;
  ModuleTable &Modules;
  Definitions<SiteEntry> Sites;
  Definitions<records::Stage> Stages;
  Definitions<CallerStack> Stacks;
  llvm::StringMap<SampleStack *> SampleStacks;
  llvm::StringMap<std::string_view> Counters;
};

} // namespace tasktrail::native

#endif
