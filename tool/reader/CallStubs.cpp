// A stub jumps through a slot, whose relocation names the callee. LLVM decodes
// stubs only with a target's disassembler linked in, which would cost every
// command its start-up time.

#include "reader/CallStubs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace tasktrail;
using support::endian::read32le;

/// The slot of the stub that starts with Code, which is at Address.
static std::optional<uint64_t> slotOfX86(StringRef Code, uint64_t Address) {
  StringRef Rest = Code;
  Rest.consume_front("\xf3\x0f\x1e\xfa"); // endbr64
  Rest.consume_front("\xf2");             // bnd
  // jmp *disp32(%rip)
  if (!Rest.consume_front("\xff\x25") || Rest.size() < 4)
    return std::nullopt;
  return Address + (Code.size() - Rest.size()) + 4 +
         int32_t(read32le(Rest.data()));
}

static std::optional<uint64_t> slotOfAArch64(StringRef Code, uint64_t Address) {
  if (Code.consume_front("\x5f\x24\x03\xd5")) // bti c
    Address += 4;
  if (Code.size() < 8)
    return std::nullopt;
  // adrp x16, page; ldr x17, [x16, offset]
  uint32_t Adrp = read32le(Code.data()), Load = read32le(Code.data() + 4);
  if ((Adrp & 0x9f00001f) != 0x90000010 || (Load & 0xffc003ff) != 0xf9400211)
    return std::nullopt;
  uint64_t Pages = SignExtend64<21>((Adrp >> 3 & 0x1ffffc) | (Adrp >> 29 & 3));
  return alignDown(Address, 4096) + Pages * 4096 +
         uint64_t(Load >> 10 & 0xfff) * 8;
}

static std::map<uint64_t, StringRef>
symbolsBySlot(const object::ObjectFile &File) {
  std::map<uint64_t, StringRef> Symbols;
  for (object::ELFSectionRef Section : File.sections()) {
    if (Section.getType() != ELF::SHT_RELA ||
        !(Section.getFlags() & ELF::SHF_ALLOC))
      continue;
    for (const object::RelocationRef &Slot : Section.relocations())
      if (auto Symbol = Slot.getSymbol(); Symbol != File.symbol_end())
        Symbols[Slot.getOffset()] =
            expectedToOptional(Symbol->getName()).value_or("");
  }
  return Symbols;
}

CallStubs::CallStubs(const object::ObjectFile &File) {
  if (!File.isELF())
    return;
  std::map<uint64_t, StringRef> Symbols = symbolsBySlot(File);
  auto *SlotOf = File.getArch() == Triple::aarch64 ? slotOfAArch64 : slotOfX86;
  for (const object::SectionRef &Section : File.sections()) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if (!is_contained({".plt", ".plt.sec", ".plt.got", ".iplt"}, Name))
      continue;
    StringRef Code = expectedToOptional(Section.getContents()).value_or("");
    uint64_t Start = Section.getAddress();
    Stretches[Start] = "";
    // Stubs are 8, 16 or 24 bytes long.
    for (size_t Offset = 0; Offset < Code.size(); Offset += 8)
      if (auto Slot = SlotOf(Code.drop_front(Offset), Start + Offset))
        Stretches[Start + Offset] = Symbols[*Slot].str();
    Stretches.try_emplace(Start + Code.size());
  }
}

const std::string *CallStubs::calleeAt(uint64_t Address) const {
  auto After = Stretches.upper_bound(Address);
  if (After == Stretches.begin())
    return nullptr;
  const std::optional<std::string> &Callee = std::prev(After)->second;
  return Callee ? &*Callee : nullptr;
}
