#include "plugin/ast/RuleCheck.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

/// Whether \p V, which does not fit \p F, might fit its overload \p Other.
static bool mayFit(const FunctionDecl *Other, const FunctionDecl *F,
                   const Match &M, const ProbeTask &Task, const Value &V,
                   Synthesizer &Make, Matcher &Rules) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Other))
    if (Constructor->isCopyOrMoveConstructor())
      return false;
  if (V.From == Value::Root::TemplateArgument)
    return V.OfClass
               ? M.templateArgument(F, V).has_value()
               : Other->isTemplated() || !templateArguments(Other).empty();
  if (V.From == Value::Root::Global)
    return false;
  if (V.From == Value::Root::This)
    return Other->isCXXInstanceMember() &&
           (Other->isTemplated() || !F->isCXXInstanceMember());
  std::optional<unsigned> Parameter =
      findParameter(Other, V.From == Value::Root::Element ? *Task.Entries : V);
  if (Other->isTemplated())
    return Parameter ? Other->getParamDecl(*Parameter)
                               ->getType()
                               ->isDependentType() ||
                           Other != F->getTemplateInstantiationPattern(false)
                     : V.From == Value::Root::Position &&
                           llvm::any_of(Other->parameters(),
                                        [](const ParmVarDecl *P) {
                                          return P->isParameterPack();
                                        });
  if (!Parameter || declaresSameEntity(Other, F))
    return false;
  auto IsThis = [&](const Value &Each) { return &Each == &V; };
  bool IsTested = llvm::any_of(M.rule().When, IsThis) ||
                  llvm::any_of(M.rule().Unless, IsThis);
  if (!IsTested && V.isArgument() && M.Plays == Role::Spawn &&
      Task.How == Handover::None)
    return true;
  ProbeTask Alone;
  if (IsTested)
    Alone.Conditions.push_back({V, {}});
  else if (Task.Entries)
    Alone = Task;
  else if (&V == Task.Object)
    Alone.Object = &V;
  else if (&V == Task.Aliases)
    Alone.Aliases = &V;
  else if (&V == Task.Instance)
    Alone.Instance = &V;
  else
    Alone.Parts = V;
  Misfit Ignored;
  return buildProbe(Make, Rules, Other, {M.Plays, M.By, Other}, Alone,
                    ProbePrefix, /*WithVTT=*/false, Ignored);
}

void checkRule(const FunctionDecl *F, bool HasBody, const Match &M,
               const ProbeTask &Task, const Misfit &Problem, Synthesizer &Make,
               CalleeTable &Callees) {
  if (!Problem.Of || M.rule().isPreset() || M.IsFactory)
    return;
  // Only `scan` can tell that no file declares a global. Where the hook is in
  // the body, the file that has the body is the one that counts.
  if (Problem.IsUndeclared) {
    if ((M.Plays != Role::Job && M.Plays != Role::Describe) || HasBody)
      Callees.plan().Rules.Faults.push_back(
          {Problem.Of->Where, Problem.Why, /*IsAdvice=*/true});
    return;
  }
  // The user did not choose a map's method, or how its key is read.
  if (M.rule().Store != StoreForm::None &&
      Problem.Of->From != Value::Root::Global)
    return;
  // One rule may name several functions, and a value suit just some of them.
  std::deque<Target> &Targets = Callees.plan().Rules.Targets;
  if (llvm::any_of(Targets, [&](const Target &T) {
        return &T != M.By && T.Of == M.By->Of && T.Plays == M.Plays;
      }))
    return;

  SmallVector<const FunctionDecl *, 4> Overloads;
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern(false))
    Overloads.push_back(Pattern);
  for (const NamedDecl *Found :
       M.Named->getDeclContext()->getRedeclContext()->lookup(
           M.Named->getDeclName()))
    if (const FunctionDecl *Other = Found->getUnderlyingDecl()->getAsFunction())
      Overloads.push_back(Other);
  if (llvm::none_of(Overloads, [&](const FunctionDecl *Other) {
        return mayFit(Other, F, M, Task, *Problem.Of, Make, Callees.matcher());
      }))
    Callees.plan().Rules.Faults.push_back({Problem.Of->Where, Problem.Why});
}

} // namespace tasktrail::plugin
