// Joins the work of one job that is in several logs, or in several jobs of one.
//
// A *part* is what one process did for a job that it did not begin: either what
// a forked child did under a job number that it inherited, or a job whose rule
// has `part-of`. Its *home* is the job that it belongs to.
//
// Processes are delivered one after another, and a home may come before its
// parts or after them. So two passes come first, over just the logs concerned:
// one sums up the parts, and the next finds their homes. After that a part's
// records are delivered with the home's JobRef, and the home's Job record has
// the parts added in. Memory grows with the number of parts, not of jobs.

#ifndef TASKTRAIL_READER_JOINS_H
#define TASKTRAIL_READER_JOINS_H

#include "tasktrail/records.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/StringSaver.h"
#include <map>
#include <set>

namespace tasktrail {

class Joins {
public:
  enum class Phase : uint8_t { Parts, Homes, Done };
  /// A process's index, and a job's number in its log.
  using Key = std::pair<uint32_t, uint64_t>;
  /// Where a log stands among forks. Lower numbers are of its ancestors.
  struct Lineage {
    uint64_t Id = 0, ParentId = 0, FirstTask = 0, FirstJob = 0;
  };
  /// Hashes of a rule's values, or 0.
  struct Links {
    uint64_t Link = 0, PartOf = 0;
  };

  Phase phase() const { return Now; }
  /// Ends a pass. With no parts there is no need of the second.
  void advance();

  // For the passes.

  void addProcess(uint32_t Process, Lineage From);
  /// Stands for a job from before a fork, until its home is known.
  const records::JobRef *inherit(Key Job);
  bool seeksLinks() const { return !ByLink.empty(); }
  bool seeksLink(uint64_t Link) const { return ByLink.count(Link); }
  /// The process's jobs that its descendants worked for.
  std::vector<uint64_t> inheritedFrom(uint32_t Process) const;
  void offer(const records::Job &Given, uint64_t Number, Links Of);

  // Once they are done.

  /// Null unless the job is a part whose home was found.
  const records::JobRef *homeOf(Key Job) const;
  /// The job that a `part-of` job named, if Task is the latter's own.
  records::Id parentOfPart(Key Job, uint64_t Task) const;
  /// A task from before a fork, as the log that made it has it.
  records::Id ancestorsTask(uint32_t Process, uint64_t Task) const;
  void forEachPart(
      uint32_t Process,
      llvm::function_ref<void(uint64_t Number, const records::JobRef &)>) const;
  /// How many of the jobs that the process began are parts.
  uint64_t partsBegunIn(uint32_t Process) const;
  /// Adds a home's parts to it.
  void complete(records::Job &Whole, uint64_t Number) const;
  /// Of a job and its parts, only one is listed as unfinished. Returns false
  /// for the others. If that one is a part, its age becomes the home's.
  bool complete(records::UnfinishedJob &Given, uint64_t Number) const;

private:
  struct Home;
  struct Part {
    /// With no pointers but to Texts.
    records::Job Sum;
    uint64_t BeginUnixNs = 0;
    /// Of the job that it continues or names, which may be a part itself.
    std::optional<Key> Above;
    Home *Root = nullptr;

    bool isInherited() const { return !Sum.Task; }
  };
  struct Home {
    records::JobRef Job;
    uint64_t BeginUnixNs = 0;
    records::WorkState State = records::WorkState::Done;
    std::vector<const Part *> Parts = {};
    /// The part that says most about why the job is unfinished, if any does.
    const Part *Witness = nullptr;
  };

  std::optional<uint32_t> ancestorWith(uint32_t Process, uint64_t Number,
                                       uint64_t Lineage::*First) const;
  void addPart(const records::Job &Given, uint64_t Number, uint64_t PartOf);
  void addHome(const records::Job &Given, Key At);
  void seekHomes();
  void findRoots();

  Phase Now = Phase::Parts;
  std::map<uint32_t, Lineage> Processes;
  std::map<uint64_t, uint32_t> ByLogId;
  std::map<Key, Part> Parts;
  std::map<Key, Home> Homes;
  std::set<Key> Inherited;
  /// The parts that name each link, by their starts.
  std::map<uint64_t, std::multimap<uint64_t, Key>> ByLink;
  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Texts{Arena};
};

} // namespace tasktrail

#endif
