#include "plugin/ir/SiteTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tasktrail::plugin {

template <class T> static StringRef bytesOf(const T &Plain) {
  return {reinterpret_cast<const char *>(&Plain), sizeof(Plain)};
}

static size_t offsetOfRecord(unsigned Number) {
  return sizeof(SiteTableHeader) + Number * sizeof(SiteRecord);
}

uint32_t SiteTable::intern(StringRef Text) {
  auto [Entry, IsNew] = StringOffsets.try_emplace(Text, Strings.size() + 1);
  if (IsNew)
    Strings.append(Text.begin(), Text.end()).push_back('\0');
  return Entry->second;
}

unsigned SiteTable::add(const SiteEntry &Entry) {
  auto Optional = [&](StringRef Text) {
    return Text.empty() ? 0 : intern(Text);
  };
  SiteRecord Record = {Entry.Kind,
                       Entry.Policy,
                       Entry.Flags,
                       Entry.Line,
                       Entry.Column,
                       intern(Entry.Rule),
                       Optional(Entry.File),
                       Optional(Entry.Function),
                       Optional(Entry.Macro),
                       Entry.Key ? intern(*Entry.Key) : 0,
                       Optional(Entry.Skipped)};
  auto [Known, IsNew] = Numbers.try_emplace(bytesOf(Record), Records.size());
  if (IsNew)
    Records.push_back(Record);
  return Known->second;
}

void SiteTable::emit(Module &M) {
  if (Records.empty())
    return;
  size_t StringsStart = offsetOfRecord(Records.size());
  SiteTableHeader Header = {
      SiteTableMagic, SiteTableVersion, sizeof(SiteRecord),
      uint32_t(Records.size()),
      uint32_t(alignTo(StringsStart + Strings.size(), alignof(SiteRecord)))};
  std::string Bytes = bytesOf(Header).str();
  for (SiteRecord Record : Records) {
    for (uint32_t *Field : {&Record.Rule, &Record.File, &Record.Function,
                            &Record.Macro, &Record.Key, &Record.Skipped})
      if (*Field)
        *Field += StringsStart - 1 - Bytes.size();
    Bytes += bytesOf(Record);
  }
  Bytes += Strings;
  Bytes.resize(Header.Size);

  // Named by its content, and not private: ThinLTO cannot import a function
  // that refers to a local symbol with an explicit section.
  std::string Name = "__tasktrail_sites." + utohexstr(xxh3_64bits(Bytes));
  Constant *Content =
      ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  Table = new GlobalVariable(M, Content->getType(), /*isConstant=*/true,
                             GlobalValue::WeakODRLinkage, Content, Name);
  Table->setVisibility(GlobalValue::HiddenVisibility);
  Table->setComdat(M.getOrInsertComdat(Name));
  Table->setSection(SiteSectionName);
  Table->setAlignment(Align(alignof(SiteRecord)));
  Table->setNoSanitizeMetadata(); // No red zones between tables.
  appendToUsed(M, {Table});       // Kept under --gc-sections.
}

Constant *SiteTable::site(unsigned Number) {
  Constant *&Known = Sites[Number];
  if (Known)
    return Known;
  IRBuilder<> B(Table->getContext());
  StructType *Type = StructType::get(B.getInt32Ty(), B.getInt32Ty());
  auto *Site = new GlobalVariable(
      *Table->getParent(), Type, /*isConstant=*/false,
      GlobalValue::PrivateLinkage, nullptr, "tasktrail.site");
  // A distance, which the linker settles, so loading costs no relocation.
  auto *Record = cast<Constant>(B.CreateConstInBoundsGEP1_64(
      B.getInt8Ty(), Table, offsetOfRecord(Number)));
  Constant *Distance =
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(Record, B.getInt64Ty()),
                           ConstantExpr::getPtrToInt(Site, B.getInt64Ty()));
  Site->setInitializer(ConstantStruct::get(
      Type, ConstantExpr::getTrunc(Distance, B.getInt32Ty()), B.getInt32(0)));
  Site->setAlignment(Align(8));
  Site->setNoSanitizeMetadata();
  return Known = Site;
}

} // namespace tasktrail::plugin
