// Only the loader knows all its rules for finding a library, so ldd is asked
// where each is. Which are needed is read from the files, as that also works
// where ldd does not: for another architecture, or before an installation.

#include "cli/Binary.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace tasktrail;

constexpr StringLiteral MainHookName = "__tasktrail_main";

namespace {

/// A file that cannot be read, or is of another kind, has nothing.
class LinkedFile {
public:
  explicit LinkedFile(StringRef Path);

  BinaryKind kind() const;
  /// The texts of the dynamic section's entries with that tag.
  std::vector<StringRef> names(int64_t Tag) const;
  bool needsRuntime() const;
  bool imports(StringRef Symbol) const;
  std::optional<uint64_t> addressOf(StringRef Symbol) const;
  /// Whether some of its code reads as a direct call of that address.
  bool calls(uint64_t Address) const;

private:
  object::OwningBinary<object::ObjectFile> Owner;
  const object::ELF64LEObjectFile *File = nullptr;
  ArrayRef<object::ELF64LE::Dyn> Dynamic;
};

} // namespace

template <class T> static T orEmpty(Expected<T> Read) {
  return expectedToOptional(std::move(Read)).value_or(T());
}

LinkedFile::LinkedFile(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return;
  if (auto Opened =
          expectedToOptional(object::ObjectFile::createObjectFile(Path)))
    Owner = std::move(*Opened);
  File = dyn_cast_or_null<object::ELF64LEObjectFile>(Owner.getBinary());
  if (File)
    Dynamic = orEmpty(File->getELFFile().dynamicEntries());
}

BinaryKind LinkedFile::kind() const {
  if (!File || File->isRelocatableObject())
    return BinaryKind::Other;
  bool IsPIE = any_of(Dynamic, [](const object::ELF64LE::Dyn &Each) {
    return Each.d_tag == ELF::DT_DEBUG ||
           (Each.d_tag == ELF::DT_FLAGS_1 && (Each.getVal() & ELF::DF_1_PIE));
  });
  return IsPIE || File->getELFFile().getHeader().e_type == ELF::ET_EXEC
             ? BinaryKind::Program
             : BinaryKind::Library;
}

std::vector<StringRef> LinkedFile::names(int64_t Tag) const {
  if (!File)
    return {};
  StringRef Strings;
  for (const object::SectionRef &Section : File->sections())
    if (orEmpty(Section.getName()) == ".dynstr")
      Strings = orEmpty(Section.getContents());
  std::vector<StringRef> Found;
  for (const object::ELF64LE::Dyn &Each : Dynamic)
    if (Each.d_tag == Tag && Each.getVal() < Strings.size())
      Found.push_back(Strings.substr(Each.getVal()).split('\0').first);
  return Found;
}

bool LinkedFile::needsRuntime() const {
  return any_of(names(ELF::DT_NEEDED), [](StringRef Name) {
    return sys::path::filename(Name).starts_with("libtasktrail");
  });
}

static bool isUndefined(const object::SymbolRef &Symbol) {
  return orEmpty(Symbol.getFlags()) & object::SymbolRef::SF_Undefined;
}

bool LinkedFile::imports(StringRef Symbol) const {
  return File && any_of(File->getDynamicSymbolIterators(),
                        [&](const object::SymbolRef &Each) {
                          return orEmpty(Each.getName()) == Symbol &&
                                 isUndefined(Each);
                        });
}

std::optional<uint64_t> LinkedFile::addressOf(StringRef Symbol) const {
  if (File)
    for (const object::SymbolRef &Each : File->symbols())
      if (orEmpty(Each.getName()) == Symbol && !isUndefined(Each))
        return expectedToOptional(Each.getAddress());
  return std::nullopt;
}

bool LinkedFile::calls(uint64_t Address) const {
  constexpr char X86Call = '\xe8';
  constexpr uint32_t ArmCall = 0x25, ArmOffsetBits = 26;
  bool IsArm = File->getArch() == Triple::aarch64;
  for (const object::SectionRef &Section : File->sections()) {
    StringRef Code = Section.isText() ? orEmpty(Section.getContents()) : "";
    uint64_t Distance = Address - Section.getAddress();
    for (size_t At = 0; At + 4 <= Code.size(); At += IsArm ? 4 : 1) {
      uint32_t Word = support::endian::read32le(Code.data() + At);
      if (IsArm ? Word >> ArmOffsetBits == ArmCall &&
                      At + 4 * SignExtend64<ArmOffsetBits>(Word) == Distance
                : At && Code[At - 1] == X86Call &&
                      At + 4 + SignExtend64<32>(Word) == Distance)
        return true;
    }
  }
  return false;
}

BinaryKind tasktrail::kindOfBinary(StringRef Path) {
  return LinkedFile(Path).kind();
}

std::vector<std::string> tasktrail::findPrograms(ArrayRef<StringRef> Words) {
  std::vector<std::string> Found;
  for (StringRef Word : Words) {
    if (Word.empty())
      continue;
    ErrorOr<std::string> Path = sys::findProgramByName(Word);
    if (Path && sys::fs::can_execute(*Path))
      Found.push_back(*Path);
  }
  return Found;
}

/// The paths of a file's libraries, by the names that it needs them under.
static StringMap<std::string> askLoader(StringRef Path) {
  StringMap<std::string> Found;
  ErrorOr<std::string> Ldd = sys::findProgramByName("ldd");
  SmallString<128> Listing;
  if (!Ldd || sys::fs::createTemporaryFile("tasktrail", "ldd", Listing))
    return Found;
  FileRemover Remover(Listing);
  sys::ExecuteAndWait(*Ldd, {"ldd", "--", Path}, std::nullopt,
                      {StringRef(), StringRef(Listing), StringRef()});
  if (auto Text = MemoryBuffer::getFile(Listing))
    for (StringRef Line : split((*Text)->getBuffer(), '\n')) {
      // "name => path (0x7f00)", or "path (0x7f00)" where the two are the same.
      auto [Entry, Address] = Line.ltrim().rsplit(" (0x");
      auto [Name, Place] = Entry.split(" => ");
      if (Place.empty())
        Place = Name;
      if (!Address.empty() && sys::fs::is_regular_file(Place))
        Found[Name] = Place.str();
    }
  return Found;
}

std::vector<std::string>
tasktrail::loadedLibraries(StringRef Path, ArrayRef<std::string> Known) {
  if (LinkedFile(Path).names(ELF::DT_NEEDED).empty())
    return {};
  StringMap<std::string> Places = askLoader(Path);
  for (const std::string &Each : Known) {
    LinkedFile Library(Each);
    if (Library.kind() != BinaryKind::Library)
      continue;
    Places.try_emplace(sys::path::filename(Each), Each);
    for (StringRef Name : Library.names(ELF::DT_SONAME))
      Places.try_emplace(Name, Each);
  }
  std::vector<std::string> Found = {Path.str()};
  for (size_t Index = 0; Index != Found.size(); ++Index) {
    LinkedFile Loaded(Found[Index]);
    for (StringRef Name : Loaded.names(ELF::DT_NEEDED))
      if (std::string Place = Places.lookup(Name);
          !Place.empty() && !is_contained(Found, Place))
        Found.push_back(std::move(Place));
  }
  Found.erase(Found.begin());
  return Found;
}

bool tasktrail::hasRuntime(StringRef Path) {
  LinkedFile File(Path);
  return File.needsRuntime() || File.addressOf("__tasktrail_on");
}

MainHook tasktrail::findMainHook(StringRef Program) {
  LinkedFile File(Program);
  if (File.imports(MainHookName))
    return MainHook::Present;
  // A static link has the hook whether or not anything calls it.
  if (std::optional<uint64_t> Address = File.addressOf(MainHookName))
    return File.calls(*Address) ? MainHook::Present : MainHook::Unknown;
  if (!File.imports("main"))
    return File.needsRuntime() ? MainHook::Absent : MainHook::Unknown;
  return any_of(loadedLibraries(Program),
                [](const std::string &Library) {
                  return LinkedFile(Library).imports(MainHookName);
                })
             ? MainHook::Present
             : MainHook::Unknown;
}
