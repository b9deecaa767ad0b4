// Reads a module's extent and build id from its program headers, in memory.

#include "unwind/Modules.h"
#include "base/HashTable.h"
#include "base/Lines.h"
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

// NOLINTBEGIN(performance-no-int-to-ptr): the loader's addresses are integers.

namespace tasktrail::rt {

namespace {
/// A loaded object's program headers.
struct ProgramHeaders {
  const Elf64_Phdr *First = nullptr;
  size_t Count = 0;

  const Elf64_Phdr *begin() const { return First; }
  const Elf64_Phdr *end() const { return First + Count; }
};
} // namespace

static HashTable<Module> Modules;
static HashTable<Mapping> Mappings;
/// The executable, this library, libc and the loader, which are never unloaded.
static std::atomic<const Mapping *> Permanent[4];

static ProgramHeaders findSegments(const dl_find_object &Found,
                                   bool IsExecutable) {
  // An executable's segments may lie apart, and are then found one by one.
  if (IsExecutable)
    return {reinterpret_cast<const Elf64_Phdr *>(getauxval(AT_PHDR)),
            getauxval(AT_PHNUM)};
  const auto *Start = static_cast<const char *>(Found.dlfo_map_start);
  const auto *Header = reinterpret_cast<const Elf64_Ehdr *>(Start);
  if (!equalBytes(Start, ELFMAG, SELFMAG) ||
      Header->e_phoff + Header->e_phnum * sizeof(Elf64_Phdr) > 4096)
    return {};
  return {reinterpret_cast<const Elf64_Phdr *>(Start + Header->e_phoff),
          Header->e_phnum};
}

static Text findBuildId(ProgramHeaders All, uintptr_t Bias) {
  for (const Elf64_Phdr &Segment : All) {
    if (Segment.p_type != PT_NOTE)
      continue;
    const auto *Notes = reinterpret_cast<const char *>(Bias + Segment.p_vaddr);
    uint64_t Alignment = Segment.p_align == 8 ? 8 : 4;
    for (size_t At = 0; At + sizeof(Elf64_Nhdr) <= Segment.p_memsz;) {
      auto Note = loadBytes<Elf64_Nhdr>(Notes + At);
      size_t Name = At + sizeof(Note);
      size_t Content = roundUp(Name + Note.n_namesz, Alignment);
      if (Content + Note.n_descsz > Segment.p_memsz)
        break;
      if (Note.n_type == NT_GNU_BUILD_ID && Note.n_namesz == 4 &&
          equalBytes(Notes + Name, "GNU", 4))
        return Text::of(Notes + Content, Note.n_descsz);
      At = roundUp(Content + Note.n_descsz, Alignment);
    }
  }
  return Text::of("", 0);
}

/// Whether a line of /proc/self/maps is for the address.
static bool mapsAddress(const char *Line, uintptr_t Address) {
  char *Rest = nullptr;
  return strtoul(Line, &Rest, 16) <= Address &&
         Address < strtoul(Rest + 1, nullptr, 16);
}

/// Asks the kernel, as the program may have changed directory since the load.
static Text findAbsolutePath(uintptr_t Address) TASKTRAIL_NEEDS_LOCK {
  const char *Line = findLine("/proc/self/maps", mapsAddress, Address);
  Text Path = Text::ofCString(Line ? strchr(Line, '/') : nullptr);
  constexpr std::string_view Mark = " (deleted)";
  if (Path.Size > Mark.size() &&
      equalBytes(Path.Data + Path.Size - Mark.size(), Mark.data(), Mark.size()))
    Path.Size -= Mark.size();
  return Path;
}

static Module *internModule(const Mapping &Loaded,
                            const Text &BuildId) TASKTRAIL_NEEDS_LOCK {
  Text Path = Loaded.LoadedAs;
  if (Path.Data[0] != '/')
    Path = findAbsolutePath(Loaded.Start);
  if (Path.isNull())
    Path = Loaded.LoadedAs.Size ? Loaded.LoadedAs
                                : Text::ofCString(program_invocation_name);
  return Modules.intern(
      Path.hash(),
      [&](const Module &Known) {
        return Known.Path == Path && Known.BuildId == BuildId;
      },
      [&]() TASKTRAIL_NEEDS_LOCK -> Module * {
        auto *Made = create<Module>();
        if (!Made)
          return nullptr;
        Made->Number = static_cast<uint32_t>(Modules.size() + 1);
        Made->Path = Path;
        Made->BuildId = BuildId;
        return keepText(Made->Path) && keepText(Made->BuildId) ? Made : nullptr;
      });
}

[[gnu::noinline]] static const Mapping *lookUpMapping(uintptr_t Address) {
  dl_find_object Found;
  if (_dl_find_object(reinterpret_cast<void *>(Address), &Found) != 0)
    return nullptr;
  Mapping Live;
  Live.Start = reinterpret_cast<uintptr_t>(Found.dlfo_map_start);
  Live.End = reinterpret_cast<uintptr_t>(Found.dlfo_map_end);
  Live.Bias = Found.dlfo_link_map->l_addr;
  Live.UnwindTable = static_cast<const uint8_t *>(Found.dlfo_eh_frame);
  Live.LoadedAs = Text::ofCString(Found.dlfo_link_map->l_name);
  bool IsExecutable = !Live.LoadedAs.Size;
  ProgramHeaders All = findSegments(Found, IsExecutable);
  for (const Elf64_Phdr &Segment : All)
    if (IsExecutable && Segment.p_type == PT_LOAD) {
      Live.Start = std::min(Live.Start, Live.Bias + Segment.p_vaddr);
      Live.End =
          std::max(Live.End, Live.Bias + Segment.p_vaddr + Segment.p_memsz);
    }
  Text BuildId = findBuildId(All, Live.Bias);

  const Mapping *Known = Mappings.intern(
      mixHash(Live.Start, Live.LoadedAs.hash()),
      [&](const Mapping &Old) {
        return Old.Start == Live.Start && Old.End == Live.End &&
               Old.UnwindTable == Live.UnwindTable &&
               Old.LoadedAs == Live.LoadedAs && Old.File->BuildId == BuildId;
      },
      [&]() TASKTRAIL_NEEDS_LOCK -> Mapping * {
        Live.File = internModule(Live, BuildId);
        auto *Made = Live.File ? create<Mapping>() : nullptr;
        if (!Made)
          return nullptr;
        *Made = Live;
        return keepText(Made->LoadedAs) ? Made : nullptr;
      });
  const uintptr_t Inside[std::size(Permanent)] = {
      IsExecutable ? Address : 0, reinterpret_cast<uintptr_t>(&Mappings),
      reinterpret_cast<uintptr_t>(gnu_get_libc_version()), getauxval(AT_BASE)};
  for (size_t I = 0; I != std::size(Permanent); ++I)
    if (Live.contains(Inside[I]))
      Permanent[I] = Known;
  return Known;
}

const Mapping *findMapping(uintptr_t Address) {
  for (const auto &Slot : Permanent)
    if (const Mapping *Known = Slot.load(std::memory_order_acquire);
        Known && Known->contains(Address))
      return Known;
  return lookUpMapping(Address);
}

bool logModule(Module *Entry) {
  return !Entry || Entry->isLogged() ||
         define(*Entry,
                record::Module{Entry->Number, Entry->Path, Entry->BuildId});
}

} // namespace tasktrail::rt

// NOLINTEND(performance-no-int-to-ptr)
