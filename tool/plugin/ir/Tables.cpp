// The constructor takes each key from the site table and never touches the
// program's array, which keeps its initialization and may still be discarded.

#include "plugin/ir/Tables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace tasktrail::plugin {

/// After the runtime's constructor, and before any registrar of the program's,
/// as a table is there from the start.
constexpr int ConstructorPriority = 102;

std::vector<ElementGroup> findElements(const Plan &P, const Module &M,
                                       SiteTable &Table) {
  std::vector<ElementGroup> Groups;
  std::set<unsigned> Seen;
  const rules::Rule *Last = nullptr;
  for (const ListedAdd &Each : P.Listed) {
    const rules::Rule &R = *Each.Of;
    Position Where = P.Locate(Each.Where);
    unsigned Number = Table.add(
        {SiteKind::Add, R.Policy, 0, Where.Line, Where.Column, R.Title,
         Where.File, Each.Function, Where.Macro, Each.Skipped, Each.Key});
    // Each instantiation of a template has the same elements.
    if (!Seen.insert(Number).second)
      continue;
    if (!Each.Skipped.empty()) {
      P.Remark(Each.Where, R.Title, Each.Skipped);
      continue;
    }
    // Each table has a rule of its own. A header's folder may be spelled in
    // many ways.
    StringRef File = sys::path::filename(Where.File);
    if (std::exchange(Last, &R) != &R)
      Groups.push_back({R.Title, true, {}});
    ElementGroup &Group = Groups.back();
    Group.IsShared &= File != sys::path::filename(M.getSourceFileName());
    Group.Symbol = "__tasktrail_table." +
                   utohexstr(xxh3_64bits((Group.Symbol + File + ":" +
                                          Twine(Where.Line) + ":" + *Each.Key)
                                             .str()));
    Group.Sites.push_back(Number);
  }
  return Groups;
}

void instrumentElements(const ElementGroup &Group, SiteTable &Table,
                        Emitter &B) {
  Module &M = B.M;
  Function *F = Function::createWithDefaultAttr(
      FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, /*AddrSpace=*/0, Group.Symbol, &M);
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::Cold);
  if (Group.IsShared) {
    F->setLinkage(GlobalValue::LinkOnceODRLinkage);
    F->setVisibility(GlobalValue::HiddenVisibility);
    F->setComdat(M.getOrInsertComdat(F->getName()));
  }
  appendToGlobalCtors(M, F, ConstructorPriority, Group.IsShared ? F : nullptr);

  std::vector<Constant *> Sites;
  for (unsigned Number : Group.Sites)
    Sites.push_back(Table.site(Number));
  Constant *Content =
      ConstantArray::get(ArrayType::get(B.getPtrTy(), Sites.size()), Sites);
  auto *All = new GlobalVariable(M, Content->getType(), /*isConstant=*/true,
                                 GlobalValue::PrivateLinkage, Content,
                                 "tasktrail.elements");

  auto Block = [&] { return BasicBlock::Create(M.getContext(), "", F); };
  BasicBlock *Entry = Block(), *Loop = Block(), *Add = Block(), *End = Block();
  B.SetCurrentDebugLocation({});
  B.SetInsertPoint(Entry);
  B.CreateBr(Loop);
  B.SetInsertPoint(End);
  B.CreateRetVoid();

  B.SetInsertPoint(Loop);
  PHINode *Index = B.CreatePHI(B.getInt64Ty(), 2);
  Value *Values = B.hook(hooks::values_begin);
  B.CreateCondBr(B.CreateIsNull(Values), End, Add);

  B.SetInsertPoint(Add);
  auto Follow = [&](Value *From, size_t Field) {
    Value *Distance = B.CreateLoad(
        B.getInt32Ty(), B.CreateConstGEP1_64(B.getInt8Ty(), From, Field));
    return B.CreateGEP(B.getInt8Ty(), From, Distance);
  };
  Value *Site =
      B.CreateLoad(B.getPtrTy(), B.CreateGEP(B.getPtrTy(), All, Index));
  Value *Key = Follow(Follow(Site, offsetof(tasktrail_site, record)),
                      offsetof(SiteRecord, Key));
  B.hook(hooks::value_cstr,
         {B.getInt32(tasktrail_role_part), Key, B.getInt64(-1)});
  B.hook(hooks::add, {Site, Values});
  Value *Next = B.CreateAdd(Index, B.getInt64(1));
  B.CreateCondBr(B.CreateICmpEQ(Next, B.getInt64(Sites.size())), End, Loop);
  Index->addIncoming(B.getInt64(0), Entry);
  Index->addIncoming(Next, Add);
}

} // namespace tasktrail::plugin
