// Asks libunwind for the layout at an address, once, and remembers it.
//
// libunwind's own local unwinding cannot be used inside another program. It
// finds code with dl_iterate_phdr, which can deadlock in a signal handler. It
// tests addresses by writing to a pipe, whose descriptors the program may have
// closed and reused. And its cache outlives a library that is unloaded.
//
// So it is given an address space of our own, and made to take one step from
// registers that hold symbols in place of values. Each read of the stack yields
// a new symbol. What the caller's registers hold afterwards is the layout.

#include "unwind/FrameLayouts.h"
#include "base/Gate.h"
#include "base/HashTable.h"
#include "unwind/Libunwind.h"
#include <execinfo.h>
#include <fcntl.h>

// NOLINTBEGIN(performance-no-int-to-ptr): libunwind's addresses are integers.

namespace tasktrail::rt {

namespace {

/// A symbolic value is this tag, a symbol's index, and a biased offset.
constexpr uint64_t SymbolTag = 0x7a5a;
constexpr uint64_t OffsetBias = uint64_t(1) << 31;
/// Symbols from here up stand for words that were read.
constexpr unsigned FirstRead = static_cast<unsigned>(Base::Unknown) + 1;

constexpr size_t MaxRememberedLayouts = 1 << 17;

/// One step that libunwind is taking.
struct Step {
  const Mapping *Code;
  uintptr_t Address;
  bool Described;
  unsigned ReadCount;
  /// The symbolic address of each word that was read.
  uint64_t Reads[64];
};

struct RememberedLayout {
  const Mapping *Code;
  uintptr_t Address;
  FrameLayout Layout;
};

} // namespace

static std::atomic<Unwinder> Loaded;
static libunwind::Functions Library;
static void *AddressSpace TASKTRAIL_GUARDED;
/// Where this release of libunwind has the fields of a RemoteTable.
static unsigned TableFieldsAt;
/// Stays set in a child that was forked while libunwind held its own locks.
static bool Decoding TASKTRAIL_GUARDED;
static HashTable<RememberedLayout> Remembered;

static uint64_t symbol(unsigned Index) {
  return SymbolTag << 48 | uint64_t(Index) << 32 | OffsetBias;
}
static uint64_t symbol(Base Register) {
  return symbol(static_cast<unsigned>(Register));
}
static bool isSymbolic(uint64_t Value) { return Value >> 48 == SymbolTag; }
static unsigned symbolIn(uint64_t Value) { return Value >> 32 & 0xffff; }
static int32_t offsetIn(uint64_t Value) {
  return static_cast<int32_t>(static_cast<uint32_t>(Value - OffsetBias));
}

static int findProcedure(void *Space, uint64_t Address, void *Info,
                         int NeedsDetail, void *Argument) {
  auto &Current = *static_cast<Step *>(Argument);
  // The one form of .eh_frame_hdr that linkers write: a version, three
  // encodings, a pointer, a count, and then a sorted table.
  const uint8_t *Header = Current.Code->UnwindTable;
  if (!Header || !equalBytes(Header, "\x01\x1b\x03\x3b", 4))
    return libunwind::NoInfo;
  libunwind::RemoteTable Table = {};
  Table.Start = Current.Code->Start;
  Table.End = Current.Code->End;
  Table.Format = libunwind::RemoteTableFormat;
  uint64_t *Fields = Table.Fields + TableFieldsAt;
  Fields[1] = reinterpret_cast<uintptr_t>(Header);
  Fields[2] = loadBytes<uint32_t>(Header + 8);
  Fields[3] = reinterpret_cast<uintptr_t>(Header + 12);
  if (!Current.Code->contains(Address))
    return libunwind::NoInfo;
  int Result =
      Library.SearchTable(Space, Address, &Table, Info, NeedsDetail, Argument);
  Current.Described |= Result >= 0 && Address == Current.Address;
  return Result;
}

__attribute__((no_sanitize("address", "thread"))) static int
readMemory(void *, uint64_t Address, uint64_t *Value, int Write,
           void *Argument) {
  auto &Current = *static_cast<Step *>(Argument);
  if (Write)
    return libunwind::Invalid;
  if (isSymbolic(Address) && Current.ReadCount != std::size(Current.Reads)) {
    *Value = symbol(FirstRead + Current.ReadCount);
    Current.Reads[Current.ReadCount++] = Address;
    return 0;
  }
  // Code without a description may lie next to pages that cannot be read.
  if (!Current.Code->contains(Address) || Address % sizeof(uint64_t))
    return libunwind::Invalid;
  *Value = *reinterpret_cast<const uint64_t *>(Address);
  return 0;
}

static int readRegister(void *, int Register, uint64_t *Value, int Write,
                        void *Argument) {
  if (Write)
    return libunwind::Invalid;
  if (Register == libunwind::ProgramCounter)
    *Value = static_cast<Step *>(Argument)->Address;
  else if (Register == libunwind::StackPointer)
    *Value = symbol(Base::Stack);
  else if (Register == libunwind::FramePointer)
    *Value = symbol(Base::Frame);
  else if (Register == libunwind::LinkRegister)
    *Value = symbol(Base::Link);
  else
    *Value = symbol(Base::Unknown);
  return 0;
}

static int refuse() { return libunwind::NoInfo; }

/// Reads a layout off a symbolic value. CallerStack is the value of that base.
static Location locate(const Step &Taken, uint64_t Value,
                       uint64_t CallerStack) {
  if (!isSymbolic(Value))
    return {};
  unsigned Read = symbolIn(Value) - FirstRead;
  bool Indirect = Read < Taken.ReadCount && !offsetIn(Value);
  if (Indirect)
    Value = Taken.Reads[Read];
  if (symbolIn(Value) < static_cast<unsigned>(Base::CallerStack))
    return {static_cast<Base>(symbolIn(Value)), Indirect, offsetIn(Value)};
  if (isSymbolic(CallerStack) && symbolIn(Value) == symbolIn(CallerStack))
    return {Base::CallerStack, Indirect,
            offsetIn(Value) - offsetIn(CallerStack)};
  return {};
}

static FrameLayout decode(const Mapping &Code,
                          uintptr_t Address) TASKTRAIL_NEEDS_LOCK {
  static libunwind::Cursor Cursor;
  static Step Current;
  FrameLayout Layout;
  if (Decoding)
    return Layout;
  KeepErrno Keep;
  Decoding = true;
  Current = {&Code, Address, false, 0, {}};
  bool Stepped = Library.InitRemote(&Cursor, AddressSpace, &Current) == 0 &&
                 Library.Step(&Cursor) > 0;
  Layout.Described = Current.Described;
  if (Stepped && Layout.Described) {
    auto ValueOf = [](int Register) {
      uint64_t Value = 0;
      return Library.GetRegister(&Cursor, Register, &Value) == 0 ? Value : 0;
    };
    uint64_t Stack = ValueOf(libunwind::StackPointer);
    Layout.Stack = locate(Current, Stack, 0);
    Layout.Frame = locate(Current, ValueOf(libunwind::FramePointer), Stack);
    Layout.Return = locate(Current, ValueOf(libunwind::ResumeAddress), Stack);
  }
  Decoding = false;
  return Layout;
}

FrameLayout findFrameLayout(const Mapping &Code, uintptr_t Address) {
  FrameLayout Fresh;
  const RememberedLayout *Known = Remembered.intern(
      mixHash(Address, 0),
      [&](const RememberedLayout &Old) {
        return Old.Address == Address && Old.Code == &Code;
      },
      [&]() TASKTRAIL_NEEDS_LOCK -> RememberedLayout * {
        Fresh = decode(Code, Address);
        auto *Made = Remembered.size() < MaxRememberedLayouts
                         ? create<RememberedLayout>()
                         : nullptr;
        if (Made)
          *Made = {&Code, Address, Fresh};
        return Made;
      });
  return Known ? Known->Layout : Fresh;
}

/// Tries each known layout of a RemoteTable on this very function.
static bool findTableLayout() TASKTRAIL_NEEDS_LOCK {
  auto Own = reinterpret_cast<uintptr_t>(&findTableLayout);
  const Mapping *Code = findMapping(Own);
  // libunwind opens its pipe now, though we never make it use it. Occupying the
  // low descriptors for a moment leaves them to the program.
  constexpr long LowDescriptors = 64;
  long Occupied[LowDescriptors];
  long Count = 0;
  for (long Next = sys(SYS_openat, AT_FDCWD, "/", O_PATH | O_CLOEXEC);
       Next >= 0 && (Occupied[Count++] = Next) < LowDescriptors - 1;)
    Next = sys(SYS_fcntl, Next, F_DUPFD_CLOEXEC, 0);
  bool Works = false;
  for (unsigned At = 0; Code && !Works && At != 2; ++At) {
    TableFieldsAt = At;
    Works = decode(*Code, Own).Return.From != Base::Unknown;
  }
  while (Count)
    sys(SYS_close, Occupied[--Count]);
  return Works;
}

static bool adopt(const libunwind::Functions &Found, void *Space) {
  BusyGuard Busy;
  Lock Guard;
  Library = Found;
  AddressSpace = Space;
  return findTableLayout();
}

void loadUnwinder() {
  KeepErrno Keep;
  libunwind::Functions Found;
  void *Space = nullptr;
  if (libunwind::load && libunwind::load(Found)) {
    libunwind::Accessors Ours = {findProcedure, refuse,       refuse,
                                 readMemory,    readRegister, refuse,
                                 refuse,        refuse,       {}};
    Space = Found.CreateSpace(&Ours, 0);
  }
  if (Space && adopt(Found, Space)) {
    Loaded = Unwinder::Libunwind;
    return;
  }
  // The first call loads libgcc.
  void *Unused = nullptr;
  backtrace(&Unused, 1);
  Loaded = Unwinder::Libgcc;
}

Unwinder loadedUnwinder() { return Loaded.load(std::memory_order_acquire); }

} // namespace tasktrail::rt

// NOLINTEND(performance-no-int-to-ptr)
