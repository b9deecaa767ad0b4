// The part of libunwind's binary interface that the runtime uses.
//
// It is declared here because the library is loaded at run time, if present,
// and its development package conflicts with LLVM's libunwind and libc++.

#ifndef TASKTRAIL_RUNTIME_UNWIND_LIBUNWIND_H
#define TASKTRAIL_RUNTIME_UNWIND_LIBUNWIND_H

#include <stdint.h>

namespace tasktrail::rt::libunwind {

#ifdef __x86_64__
#define TASKTRAIL_UNW(Name) "_Ux86_64_" Name
constexpr char FileName[] = "libunwind-x86_64.so.8";
constexpr int FramePointer = 6;
constexpr int StackPointer = 7;
constexpr int ProgramCounter = 16;
constexpr int LinkRegister = -1;
/// UNW_REG_IP.
constexpr int ResumeAddress = ProgramCounter;
#else
#define TASKTRAIL_UNW(Name) "_Uaarch64_" Name
constexpr char FileName[] = "libunwind-aarch64.so.8";
constexpr int FramePointer = 29;
constexpr int LinkRegister = 30;
constexpr int StackPointer = 31;
constexpr int ProgramCounter = 32;
constexpr int ResumeAddress = LinkRegister;
#endif

/// -UNW_EINVAL and -UNW_ENOINFO.
constexpr int Invalid = -8;
constexpr int NoInfo = -10;

/// At least as large as unw_cursor_t.
struct alignas(16) Cursor {
  uint64_t Opaque[4096];
};

/// unw_dyn_info_t, with UNW_INFO_FORMAT_REMOTE_TABLE.
constexpr int32_t RemoteTableFormat = 2;
struct RemoteTable {
  void *Links[2];
  uint64_t Start;
  uint64_t End;
  uint64_t GlobalPointer;
  int32_t Format;
  /// A name, a base, a length and the table. Release 1.6 has a word before
  /// them.
  uint64_t Fields[8];
};

/// unw_accessors_t.
struct Accessors {
  int (*FindProcedure)(void *Space, uint64_t Address, void *Info,
                       int NeedsDetail, void *Argument);
  int (*PutUnwindInfo)();
  int (*GetDynamicList)();
  int (*AccessMemory)(void *Space, uint64_t Address, uint64_t *Value, int Write,
                      void *Argument);
  int (*AccessRegister)(void *Space, int Register, uint64_t *Value, int Write,
                        void *Argument);
  int (*AccessFloatRegister)();
  int (*Resume)();
  int (*GetName)();
  /// Optional ones, in later releases.
  void *Later[8];
};

struct Functions {
  void *(*CreateSpace)(Accessors *, int ByteOrder) = nullptr;
  int (*InitRemote)(Cursor *, void *Space, void *Argument) = nullptr;
  int (*Step)(Cursor *) = nullptr;
  int (*GetRegister)(Cursor *, int Register, uint64_t *Value) = nullptr;
  int (*SearchTable)(void *Space, uint64_t Address, RemoteTable *, void *Info,
                     int NeedsDetail, void *Argument) = nullptr;
};

/// Null in the static runtime.
[[gnu::weak, gnu::visibility("hidden")]] bool load(Functions &Found);

} // namespace tasktrail::rt::libunwind

#endif
