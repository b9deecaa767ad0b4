// The runtime in another process, reached through its control block.

#ifndef TASKTRAIL_CLI_REMOTERUNTIME_H
#define TASKTRAIL_CLI_REMOTERUNTIME_H

#include "internal/control_block.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <memory>
#include <optional>

namespace tasktrail {

class RemoteRuntime {
public:
  struct Status : ControlBlock<uint64_t> {
    /// The process has reached no hook since the latest request.
    bool isAsked() const { return Asked % 2 == 0 && Asked != Answered; }
    /// Or it will, from its next hook on.
    bool records() const {
      return isAsked() ? *Options : State == ControlState::Recording;
    }
  };

  /// Writes nothing. The error says why the process cannot be attached to.
  /// Another tasktrail that opens the process waits until this is gone.
  static llvm::Expected<std::unique_ptr<RemoteRuntime>> open(uint32_t Pid);
  RemoteRuntime(const RemoteRuntime &) = delete;
  ~RemoteRuntime();

  /// Unset once the process has ended, or runs another program.
  std::optional<Status> status() const;
  /// Options are empty to detach.
  llvm::Error ask(llvm::StringRef Options, uint32_t Attachment);
  /// The status, once the process has answered or the time is up.
  std::optional<Status> awaitAnswer(std::chrono::milliseconds Patience) const;

private:
  struct Mapping;
  RemoteRuntime(uint32_t Pid, int Memory) : Pid(Pid), Memory(Memory) {}
  bool read(uint64_t Address, void *Into, size_t Size) const;
  bool write(uint64_t Address, const void *From, size_t Size) const;
  llvm::Error findBlock();
  /// The block's address and version, if the file has the runtime's note.
  std::optional<std::pair<uint64_t, uint32_t>> followNote(uint64_t Start) const;

  uint32_t Pid;
  int Memory;
  uint64_t Block = 0;
};

/// As "process PID CAUSE".
llvm::Error processError(uint32_t Pid, const llvm::Twine &Cause);

} // namespace tasktrail

#endif
