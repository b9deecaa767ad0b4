// Finds the site tables' section in each kind of file that a linker takes.

#include "reader/Input.h"
#include "reader/SiteTables.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace tasktrail;

static Error about(StringRef Name, Error Cause) {
  return fileError(Name, toString(std::move(Cause)));
}

static bool hasCode(file_magic Kind) {
  return Kind == file_magic::bitcode || Kind == file_magic::elf_relocatable ||
         Kind == file_magic::elf_executable ||
         Kind == file_magic::elf_shared_object;
}

Error SiteTables::readObject(MemoryBufferRef Contents, StringRef Name) {
  auto File = object::ObjectFile::createELFObjectFile(Contents);
  if (!File)
    return about(Name, File.takeError());
  for (const object::SectionRef &Section : (*File)->sections()) {
    Expected<StringRef> Called = Section.getName();
    if (!Called)
      return about(Name, Called.takeError());
    if (*Called != SiteSectionName || Section.isBSS())
      continue;
    Expected<StringRef> Bytes = Section.getContents();
    if (!Bytes)
      return about(Name, Bytes.takeError());
    if (Error Failed = readSection(*Bytes, Name))
      return Failed;
  }
  return Error::success();
}

Error SiteTables::readBitcode(MemoryBufferRef Contents, StringRef Name) {
  // A ThinLTO object may be split into two modules.
  Expected<std::vector<BitcodeModule>> Modules = getBitcodeModuleList(Contents);
  if (!Modules)
    return about(Name, Modules.takeError());
  for (BitcodeModule &Stored : *Modules) {
    LLVMContext Context;
    Expected<std::unique_ptr<Module>> Read = Stored.getLazyModule(
        Context, /*ShouldLazyLoadMetadata=*/true, /*IsImporting=*/false);
    if (!Read)
      return about(Name, Read.takeError());
    for (const GlobalVariable &Global : (*Read)->globals()) {
      if (Global.getSection() != SiteSectionName || !Global.hasInitializer())
        continue;
      const auto *Table = dyn_cast<ConstantDataArray>(Global.getInitializer());
      if (!Table)
        return fileError(Name, "its site table is damaged");
      if (Error Failed = readSection(Table->getRawDataValues(), Name))
        return Failed;
    }
  }
  return Error::success();
}

Error SiteTables::readContents(MemoryBufferRef Contents, StringRef Name) {
  return identify_magic(Contents.getBuffer()) == file_magic::bitcode
             ? readBitcode(Contents, Name)
             : readObject(Contents, Name);
}

Error SiteTables::readArchive(MemoryBufferRef Contents) {
  auto Archive = object::Archive::create(Contents);
  if (!Archive)
    return about(Path, Archive.takeError());
  auto ReadMember = [&](const object::Archive::Child &Member) -> Error {
    Expected<StringRef> Called = Member.getName();
    if (!Called)
      return about(Path, Called.takeError());
    std::string Name = (Path + Twine("(") + *Called + ")").str();
    Expected<MemoryBufferRef> Bytes = Member.getMemoryBufferRef();
    if (!Bytes)
      return about(Name, Bytes.takeError());
    return hasCode(identify_magic(Bytes->getBuffer()))
               ? readContents(*Bytes, Name)
               : Error::success();
  };
  Error Damage = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Damage))
    if (Error Failed = ReadMember(Member))
      return joinErrors(std::move(Failed), std::move(Damage));
  return Damage ? about(Path, std::move(Damage)) : Error::success();
}

Error SiteTables::readFile(StringRef Named) {
  Path = Strings.save(Named);
  auto Contents = MemoryBuffer::getFile(Named, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
  if (!Contents)
    return fileError(Named, Contents.getError().message());
  file_magic Kind = identify_magic((*Contents)->getBuffer());
  if (Kind == file_magic::archive) {
    In = Container::Archive;
    return readArchive(**Contents);
  }
  if (!hasCode(Kind))
    return fileError(Named, "not an object, archive, library or executable");
  In = Kind == file_magic::bitcode || Kind == file_magic::elf_relocatable
           ? Container::Object
           : Container::Linked;
  return readContents(**Contents, Named);
}
