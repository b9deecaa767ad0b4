// A LOG argument: one file or a folder of them, in any registered format.

#ifndef TASKTRAIL_READER_LOG_H
#define TASKTRAIL_READER_LOG_H

#include "reader/Input.h"
#include "reader/Registered.h"
#include "reader/Sink.h"

namespace tasktrail {

/// Add one with a static `Registered<InputFormat>`.
struct InputFormat {
  /// Empty for one that messages need not offer.
  llvm::StringRef Name;
  /// Given up to the first megabyte, and the file's name. Formats that are
  /// known by a magic number are asked first.
  bool (*Recognizes)(llvm::StringRef Start, llvm::StringRef Path);
  /// For each process that the sink selects: Sink::beginProcess, its records,
  /// then its Census. Damage goes to Sink::problem; an error means that nothing
  /// could be read.
  llvm::Error (*Read)(Input &, Sink &);
  bool HasMagic = false;
  /// Files are read in order of this, if it is given, and then of name.
  std::pair<int64_t, uint64_t> (*Order)(llvm::StringRef Start) = nullptr;
  /// For Sink::Clocks, if the format has such a thing.
  SharedClock (*Clock)(llvm::StringRef Start) = nullptr;
  /// For Sink::Images, likewise.
  ProcessImage (*Image)(llvm::StringRef Start) = nullptr;
  /// Whether Sink::Joined is worth finding for the file's sake.
  bool (*MayJoin)(llvm::StringRef Start) = nullptr;
};

class Log {
public:
  /// In a folder, files of no known format are passed over.
  static llvm::Expected<Log> open(llvm::StringRef Path);

  /// May be called again, with another sink.
  llvm::Error read(Sink &Into);

  const std::string &path() const { return Path; }
  size_t files() const { return Members.size(); }

private:
  struct Member {
    std::string Path;
    const InputFormat *Format = nullptr;
    std::pair<int64_t, uint64_t> Order;
    /// Of its first bytes, where they are unique to a process; else 0.
    uint64_t Identity = 0;
    /// Kept only for a lone file, which may be a pipe.
    std::unique_ptr<Input> Opened;
    SharedClock Clock = {};
    ProcessImage Image = {};
    bool MayJoin = false;
  };
  static llvm::Expected<Member> identify(llvm::StringRef Path);
  static llvm::Error readMember(Member &File, Sink &Into);
  llvm::Error listFolder();
  llvm::Error readMembers(Sink &Into);
  llvm::Error joinJobs(Sink &For);
  llvm::Error completeSelection(const Sink &For);

  std::string Path;
  std::vector<Member> Members;
  /// Why files of the folder that may be logs could not be opened.
  std::vector<std::string> Unreadable;
  /// Files that repeat another, as one beside its compressed form does.
  std::vector<std::string> Copies;
};

} // namespace tasktrail

#endif
