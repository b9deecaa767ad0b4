// Calls into the kernel that leave the program's errno and cancellation alone.

#ifndef TASKTRAIL_RUNTIME_BASE_SYSTEM_H
#define TASKTRAIL_RUNTIME_BASE_SYSTEM_H

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>

#define TASKTRAIL_LIKELY(Condition) __builtin_expect(!!(Condition), 1)
#define TASKTRAIL_UNLIKELY(Condition) __builtin_expect(!!(Condition), 0)
/// For what a hook does when its common case does not apply, in a file that is
/// otherwise built for speed.
#ifdef __clang__
#define TASKTRAIL_RARE [[gnu::noinline, clang::minsize]]
/// For a function that a quick way may call, and still save no registers
/// itself.
#define TASKTRAIL_SAVES_REGISTERS [[gnu::noinline, clang::preserve_most]]
#else
#define TASKTRAIL_RARE [[gnu::noinline]]
#define TASKTRAIL_SAVES_REGISTERS
#endif

namespace tasktrail::rt {

class KeepErrno {
public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno &) = delete;
  ~KeepErrno() { errno = Saved; }

private:
  int Saved = errno;
};

long systemCall(long Number, long A = 0, long B = 0, long C = 0, long D = 0,
                long E = 0);

/// Makes a system call, again if it is interrupted. Returns its result, or the
/// negated error. Unlike libc's wrappers, this is no cancellation point.
template <class... Types> long sys(long Number, Types... Arguments) {
  return systemCall(Number, (long)Arguments...);
}

/// Acts as a full memory fence on every thread of the process, so that their
/// own code needs none.
void fenceAllThreads();

/// Which file a descriptor is open on, to notice that the program reused it.
struct FileIdentity {
  uint64_t Device = 0;
  uint64_t Inode = 0;

  /// All zeros if the descriptor is closed.
  static FileIdentity of(int Descriptor);
  static FileIdentity at(const char *Path);
  bool isOpenAs(int Descriptor) const;
};

} // namespace tasktrail::rt

#endif
