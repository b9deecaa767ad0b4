// The table needs no runtime and changes no code, so any ELF object can have
// it.

#include "plugin/ir/LeftAlone.h"
#include "plugin/ir/SiteTable.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace tasktrail::plugin {
namespace {

struct LeftAlonePass : PassInfoMixin<LeftAlonePass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    SiteEntry Entry = {};
    Entry.Kind = SiteKind::File;
    Entry.Line = 1;
    Entry.File = File;
    Entry.Skipped = Why;
    SiteTable Table;
    Table.add(Entry);
    Table.emit(M);
    return PreservedAnalyses::none();
  }

  std::string File, Why;
};

} // namespace

void registerLeftAlone(PassBuilder &Builder, std::string File,
                       std::string Why) {
  Builder.registerPipelineStartEPCallback(
      [Pass = LeftAlonePass{{}, std::move(File), std::move(Why)}](
          ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(LeftAlonePass(Pass));
      });
}

} // namespace tasktrail::plugin
