// What the numbers in a native log stand for.

#ifndef TASKTRAIL_READER_NATIVE_CATALOG_H
#define TASKTRAIL_READER_NATIVE_CATALOG_H

#include "internal/site_table.h"
#include "reader/native/ChunkFile.h"
#include "reader/native/Cursor.h"
#include "reader/native/Stacks.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace tasktrail::native {

struct SiteEntry : records::Site {
  /// The registry's name or the compile engine.
  std::string_view Rule;
  DuplicatePolicy Policy = DuplicatePolicy::Both;
  uint32_t Module = 0;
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

  /// Equal names give the same text. Delivers the CounterName of a new one.
  std::string_view counter(const Text &Name);

  void addJob(uint64_t Number, uint64_t Task, const Text &Name);
  /// A job from before a fork is null too.
  const records::JobRef *job(uint64_t Number) const {
    return Number ? Jobs.lookup(Number) : nullptr;
  }
  records::Id task(uint64_t Number) const {
    return {Proc->Index, Number < File.header().FirstTask ? 0 : Number};
  }
  records::Record record(uint64_t Task, uint64_t Job, uint64_t Ticks) const {
    return {Proc, task(Task), job(Job), File.timeOf(Ticks)};
  }

  /// Set once the process is announced.
  const records::Process *Proc = nullptr;
  uint64_t Records = 0;
  /// Some number was used and never defined.
  bool Undefined = false;

private:
  template <class T>
  T *find(const llvm::DenseMap<uint32_t, T *> &Table, uint32_t Number) {
    T *Found = Table.lookup(Number);
    Undefined |= Number && !Found;
    return Found;
  }
  void readRecord(Cursor &In, records::Process &Described);
  void readProcess(Cursor &In, records::Process &Described);
  void readSite(Cursor &In);

  ChunkFile &File;
  Sink &Into;
  ModuleTable &Modules;
  llvm::DenseMap<uint32_t, SiteEntry *> Sites;
  llvm::DenseMap<uint32_t, records::Stage *> Stages;
  llvm::DenseMap<uint32_t, CallerStack *> Stacks;
  llvm::StringMap<SampleStack *> SampleStacks;
  llvm::StringMap<std::string_view> Counters;
  llvm::DenseMap<uint64_t, records::JobRef *> Jobs;
};

} // namespace tasktrail::native

#endif
