// Checks a binary's identity, then asks LLVM's symbolizer.

#include "reader/Symbolizer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace tasktrail;

Expected<object::OwningBinary<object::ObjectFile>>
tasktrail::openAsLogged(const Module &Logged) {
  sys::fs::file_status Status;
  if (std::error_code Failed = sys::fs::status(Logged.Path, Status))
    return errorCodeToError(Failed);
  if (!sys::fs::is_regular_file(Status))
    return createStringError("it is not a file");
  auto File = object::ObjectFile::createObjectFile(Logged.Path);
  if (!File)
    return File;
  if (toStringRef(object::getBuildID(File->getBinary())) !=
      StringRef(Logged.BuildId))
    return createStringError("its build id is not that of the binary that ran");
  uint64_t Changed =
      Status.getLastModificationTime().time_since_epoch().count();
  if (Logged.BuildId.empty() && Changed > Logged.LoadedBeforeUnixNs)
    return createStringError(
        "it has no build id, and has changed since the run began");
  return File;
}

/// The kernel's own module has a name, but no file.
static bool isVdso(const tasktrail::Module &In) {
  return StringRef(In.Path).starts_with("linux-vdso");
}

/// Qualified, and without parameters, like the function of a site.
static std::string functionName(const std::string &Symbol) {
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return demangle(Symbol);
  std::unique_ptr<char, decltype(&free)> Name(
      Parts.getFunctionName(nullptr, nullptr), free);
  return Name ? Name.get() : Symbol;
}

Symbolizer::Symbolizer(Sink &Owner) : Owner(Owner) {
  symbolize::LLVMSymbolizer::Options Options;
  Options.Demangle = false;
  Engine = std::make_unique<symbolize::LLVMSymbolizer>(Options);
}

Symbolizer::~Symbolizer() = default;

Symbolizer::Binary &Symbolizer::binaryOf(const Module *In) {
  if (!In)
    return Binaries[{}];
  auto [Found, Added] = Binaries.try_emplace({In->Path, In->BuildId});
  if (Added && !isVdso(*In)) {
    if (auto File = openAsLogged(*In)) {
      Found->second.Usable = true;
      Found->second.Stubs = CallStubs(*File->getBinary());
    } else {
      Owner.Note("frames in " + std::string(In->Path) +
                 " have no names: " + toString(File.takeError()));
    }
  }
  return Found->second;
}

void Symbolizer::name(const Module &In, uint64_t Address,
                      std::vector<records::Site> &Into) {
  Expected<DIInliningInfo> Info = Engine->symbolizeInlinedCode(
      std::string(In.Path), {Address, object::SectionedAddress::UndefSection});
  if (!Info)
    return consumeError(Info.takeError());
  for (uint32_t Index = 0; Index != Info->getNumberOfFrames(); ++Index) {
    const DILineInfo &Line = Info->getFrame(Index);
    records::Site &Frame = Into.emplace_back();
    if (Line.FunctionName != DILineInfo::BadString)
      Frame.Function = Owner.save(functionName(Line.FunctionName));
    if (Line.Line && Line.FileName != DILineInfo::BadString) {
      SmallString<128> File(Line.FileName);
      sys::path::remove_dots(File);
      Frame.File = Owner.save(File.str());
      Frame.Line = Line.Line;
      Frame.Column = Line.Column;
    }
  }
}

ArrayRef<records::Site> Symbolizer::frames(const Module *In, uint64_t Address) {
  // The vDSO has no file to name its functions, so all of it is one frame.
  if (In && isVdso(*In))
    Address = 0;
  Binary &File = binaryOf(In);
  std::vector<records::Site> &Frames = File.Frames[Address];
  if (!Frames.empty())
    return Frames;
  if (const std::string *Callee = File.Stubs.calleeAt(Address))
    Frames.emplace_back().Function =
        Callee->empty() ? "[plt]" : Owner.save(functionName(*Callee) + "@plt");
  else if (In && File.Usable)
    name(*In, Address, Frames);
  if (Frames.empty())
    Frames.emplace_back();
  for (records::Site &Frame : Frames) {
    Frame.Object = In ? In->Path : std::string_view();
    Frame.Address = Address;
  }
  return Frames;
}
