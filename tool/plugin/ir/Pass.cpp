// The IR side of the plugin. It runs first in the pipeline, at every level of
// optimization, on the code just as Clang made it.

#include "plugin/ir/ControlFlow.h"
#include "plugin/ir/Coroutines.h"
#include "plugin/ir/Instrument.h"
#include "plugin/ir/OpenMP.h"
#include "plugin/ir/Tables.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace tasktrail::plugin {

static void eraseAssignmentMarkers(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (F.getName().starts_with(AssignmentPrefix)) {
      while (!F.use_empty())
        cast<Instruction>(F.user_back())->eraseFromParent();
      F.eraseFromParent();
    }
}

static void instrumentSites(const Plan &P, Module &M, Emitter &B) {
  Probes Readers(M);
  std::vector<TaggedFunction> Functions;
  if (!P.Callees.empty())
    Functions = takeTags(M);
  SiteTable Table;
  std::vector<Site> Sites = findSites(P, Functions, Readers, Table);
  std::vector<RegionSite> Regions = findRegions(P, M, Functions, Table);
  Awaits Suspensions = findAwaits(P, M, Functions, Table);
  std::vector<ElementGroup> Elements = findElements(P, M, Table);
  Table.emit(M);
  for (const ElementGroup &Group : Elements)
    instrumentElements(Group, Table, B);
  for (const RegionSite &Region : Regions)
    instrumentRegion(Region, Table, B);
  for (const Site &S : Sites)
    instrument(S, Table, B);
  Readers.eraseUnused();
  eraseAssignmentMarkers(M);
  for (Function &F : M)
    if (F.isPresplitCoroutine() && !F.isDeclaration())
      instrumentCoroutine(F, Suspensions, Table, B);
}

namespace {

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  explicit InstrumentPass(std::shared_ptr<const Plan> P) : P(std::move(P)) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Emitter B(M, P->IsCXX);
    instrumentSites(*P, M, B);
    instrumentControlFlow(M, B);
    if (Function *Main = M.getFunction("main");
        Main && !Main->isDeclaration()) {
      B.ifOn(startOfBody(*Main));
      B.hook(hooks::main);
    }
    // Bound as the program loads, a hook is called with no jump through a stub.
    for (Function &Each : M)
      if (Each.isDeclaration() && Each.getName().starts_with("__tasktrail_"))
        Each.addFnAttr(Attribute::NonLazyBind);
    return PreservedAnalyses::none();
  }

  std::shared_ptr<const Plan> P;
};

} // namespace

void registerPass(PassBuilder &Builder, std::shared_ptr<const Plan> P) {
  Builder.registerPipelineStartEPCallback(
      [P = std::move(P)](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(InstrumentPass(P));
      });
}

} // namespace tasktrail::plugin
