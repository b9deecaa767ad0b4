// A prebuilt library shows nothing but signatures, so these guesses need both a
// telling name and the right parameters.

#include "scan/Signatures.h"
#include "rules/Names.h"
#include "scan/Shapes.h"
#include "scan/Words.h"

using namespace clang;

namespace tasktrail::scan {

constexpr StringRef AccessorWords = "get is has can should needs set";
constexpr StringRef UndoWords =
    "unregister deregister remove erase clear reset free destroy delete "
    "release dispose cancel cleanup";

static Words classWords(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Words(Method ? rules::simpleName(Method->getParent()) : "");
}

static const ParmVarDecl *
findParameter(const FunctionDecl *F,
              llvm::function_ref<bool(const ParmVarDecl *)> Test) {
  const auto *Found = llvm::find_if(F->parameters(), Test);
  return Found == F->param_end() ? nullptr : *Found;
}

static const ParmVarDecl *textParameter(const FunctionDecl *F,
                                        StringRef Vocabulary) {
  return findParameter(F, [&](const ParmVarDecl *P) {
    return isText(P->getType()) && Words(rules::simpleName(P)).has(Vocabulary);
  });
}

static bool isData(QualType T) { return T->isVoidPointerType(); }

/// The keys by which a `spawns` rule would take this parameter as its work.
static RuleText workKeys(const FunctionDecl *F, const ParmVarDecl *P) {
  if (const CXXMethodDecl *Run = runMethod(P->getType()))
    return {{"object", parameterValue(P)}, {"runs-in", rules::ruleName(Run)}};
  if (isCallable(P))
    return {{"callable", parameterValue(P)}};
  if (!P->getType()->isFunctionPointerType())
    return {};
  const auto *Callback =
      P->getType()->getPointeeType()->getAs<FunctionProtoType>();
  if (!Callback || llvm::count_if(Callback->param_types(), isData) != 1)
    return {};
  // The pointer usually follows its callback.
  const ParmVarDecl *Data = nullptr;
  for (const ParmVarDecl *Other : F->parameters())
    if (isData(Other->getType()) &&
        (!Data || Data->getFunctionScopeIndex() < P->getFunctionScopeIndex()))
      Data = Other;
  if (!Data)
    return {};
  return {{"function", parameterValue(P)}, {"data", parameterValue(Data)}};
}

bool isNamedLikeRegistry(const FunctionDecl *F) {
  return Words(rules::simpleName(F)).has("register registry") ||
         classWords(F).has("registry registrar registerer registration "
                           "registrator register factory");
}

static RuleText guessRegistry(const FunctionDecl *F) {
  Words Name(rules::simpleName(F));
  bool Adds = isa<CXXConstructorDecl>(F)
                  ? Name.has("register registrar registerer registrator")
                  : Name.has("register") ||
                        (Name.has("add insert define install") &&
                         (isNamedLikeRegistry(F) || Name.has("factory")));
  if (!Adds || Name.has("cache") || Name.has(UndoWords) ||
      Name.startsWith(AccessorWords))
    return {};
  const ParmVarDecl *Key = findParameter(F, [](const ParmVarDecl *P) {
    return (isText(P->getType()) || P->getType()->isDependentType()) &&
           Words(rules::simpleName(P)).has("name key id");
  });
  if (!Key)
    Key = findParameter(F, [](const ParmVarDecl *P) {
      return isText(P->getType()) &&
             !Words(rules::simpleName(P))
                  .has("help description doc message msg");
    });
  // The first parameter of a C function is often the registry itself.
  bool HasFactory = findParameter(F, [&](const ParmVarDecl *P) {
    return isFactory(P->getType()) &&
           (isa<CXXMethodDecl>(F) || P->getFunctionScopeIndex() != 0 ||
            P->getType()->isFunctionPointerType());
  });
  if (!Key || !HasFactory)
    return {};
  RuleText Keys = {{"key", parameterValue(Key)}};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Method && Method->isInstance() && !isa<CXXConstructorDecl>(F))
    Keys.emplace_back("instance", "this");
  return Keys;
}

static bool isNamedLikeSpawn(const FunctionDecl *F) {
  // A function that takes an argv spawns a process, not a task.
  if (isa<CXXConstructorDecl>(F) || findParameter(F, [](const ParmVarDecl *P) {
        return rules::simpleName(P) == "argv";
      }))
    return false;
  Words Name(rules::simpleName(F));
  if (Name.has(UndoWords) || Name.startsWith(AccessorWords) ||
      Name.has("wait sync observer listener hook handler"))
    return false;
  constexpr StringRef Pools =
      "pool threadpool executor scheduler workqueue dispatcher loop thread";
  return Name.has("submit enqueue schedule spawn") ||
         (Name.has(
              "add post push dispatch defer async execute run queue start") &&
          (classWords(F).has(Pools) || Name.has(Pools)));
}

static RuleText guessCompile(const FunctionDecl *F) {
  Words Name(rules::simpleName(F));
  bool Compiles = Name.has("compile recompile") ||
                  (Name.has("build") && Name.endsWith("program kernel"));
  if (!Compiles || isa<CXXConstructorDecl, CXXDestructorDecl>(F) ||
      F->isConstexpr() || Name.has(UndoWords) || Name.has(AccessorWords) ||
      Name.has("time unit units option options flag flags error errors context "
               "callback command commands count layer create add size cost "
               "estimate request"))
    return {};
  if (const ParmVarDecl *Label = textParameter(F, "name label id"))
    return {{"label", parameterValue(Label)}};
  // Any other text is likely source or user data.
  if (const ParmVarDecl *Label =
          textParameter(F, "pattern expr expression regex query sql");
      Label && !Label->getType()->isPointerType())
    return {{"label", parameterValue(Label)}, {"private-label", "true"}};
  return {{"label", ""}};
}

void readSignature(const FunctionDecl *F, Function &Known) {
  for (const ParmVarDecl *P : F->parameters())
    if (isKey(P->getType()) || P->getType()->isDependentType())
      Known.Keys.insert(P->getFunctionScopeIndex());
  // A queue of T is no pool, even where T happens to be callable.
  if (F->isTemplateInstantiation())
    return;

  for (const ParmVarDecl *P : F->parameters()) {
    RuleText Keys = workKeys(F, P);
    if (Keys.empty())
      continue;
    if (const ParmVarDecl *Stage = textParameter(F, "stage name label tag"))
      Keys.emplace_back("stage", parameterValue(Stage));
    if (isNamedLikeSpawn(F))
      Known.Guesses.emplace(Section::Spawns, Keys);
    Known.Work.emplace(P->getFunctionScopeIndex(), std::move(Keys));
  }
  if (RuleText Keys = guessRegistry(F); !Keys.empty())
    Known.Guesses.emplace(Section::Registries, std::move(Keys));
  if (RuleText Keys = guessCompile(F); !Keys.empty())
    Known.Guesses.emplace(Section::Compiles, std::move(Keys));
}

} // namespace tasktrail::scan
