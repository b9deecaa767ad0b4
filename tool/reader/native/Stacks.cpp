// A return address may already belong to the next line, or the next function,
// so the byte before it is what gets named.

#include "reader/native/Stacks.h"
#include "reader/native/Cursor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

const std::vector<records::Site> &StoredStack::frames() const {
  if (!Named) {
    Cursor In(Stored);
    std::vector<Frame> Frames(In.number());
    for (Frame &Each : Frames)
      Each = {Modules.find(In.small()), In.number()};
    Named = name(Frames, Modules.Owner.symbolizer());
  }
  return *Named;
}

/// The loader, what starts programs, threads and dlopen, and our own runtime.
static bool isMachinery(const tasktrail::Module *In) {
  StringRef Name = In ? sys::path::filename(In->Path) : "";
  return any_of(std::array{"ld-linux", "ld-musl", "libc.so", "libdl.so",
                           "libpthread.so", "libtasktrail.so"},
                [&](StringRef Start) { return Name.starts_with(Start); });
}

/// Start-up code that the compiler or the C library put into the program.
static bool isStartUp(const records::Site &Frame) {
  StringRef Name = Frame.Function;
  return is_contained({"_start", "call_init", "start_thread", "clone3",
                       "__clone", "__clone3"},
                      Name) ||
         Name.starts_with("__libc_") || Name.starts_with("_GLOBAL__sub_I_");
}

std::vector<records::Site> CallerStack::name(ArrayRef<Frame> Frames,
                                             Symbolizer &Names) const {
  std::vector<records::Site> Callers;
  for (const Frame &Each : Frames) {
    if (isMachinery(Each.In))
      continue;
    bool IsSite = &Each == Frames.begin();
    // Where it has no name, this is how _start is known.
    bool IsEntry =
        !IsSite && &Each == &Frames.back() && isMachinery((&Each)[-1].In);
    for (const records::Site &Caller :
         Names.frames(Each.In, Each.Address - 1).drop_front(IsSite))
      if (Callers.size() != Wanted && !isStartUp(Caller) &&
          !(IsEntry && Caller.Function.empty()))
        Callers.push_back(Caller);
  }
  return Callers;
}

std::vector<records::Site> SampleStack::name(ArrayRef<Frame> Frames,
                                             Symbolizer &Names) const {
  std::vector<records::Site> Named;
  for (const Frame &Each : Frames)
    append_range(
        Named, Names.frames(Each.In, Each.Address - (&Each != Frames.begin())));
  return Named;
}
