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

/// The object that a C function takes first, other than \p Except.
static std::string contextOf(const FunctionDecl *F, const ParmVarDecl *Except) {
  if (F->isCXXInstanceMember())
    return isa<CXXConstructorDecl>(F) ? "" : "this";
  const ParmVarDecl *First = F->getParamDecl(0);
  QualType Object = First->getType()->getPointeeType();
  return First != Except && !Object.isNull() && Object->isRecordType() &&
                 !Object.isConstQualified() && !isText(Object)
             ? parameterValue(First)
             : "";
}

static RuleText guessByName(const FunctionDecl *F, bool IsPlainlyAdding) {
  const ParmVarDecl *Key = findParameter(F, [](const ParmVarDecl *P) {
    return (isText(P->getType()) || P->getType()->isDependentType()) &&
           Words(rules::simpleName(P)).has("name key id");
  });
  if (!Key && IsPlainlyAdding)
    Key = findParameter(F, [](const ParmVarDecl *P) {
      return isText(P->getType()) &&
             !Words(rules::simpleName(P))
                  .has("help description doc message msg");
    });
  // The first parameter of a C function is often the registry itself.
  const ParmVarDecl *Factory = findParameter(F, [&](const ParmVarDecl *P) {
    return isFunction(P->getType()) ||
           (IsPlainlyAdding && isFactory(P->getType()) &&
            (isa<CXXMethodDecl>(F) || P->getFunctionScopeIndex() != 0));
  });
  if (!Key || !Factory)
    return {};
  return {{"key", parameterValue(Key)}, {"instance", contextOf(F, Factory)}};
}

/// The last parameter that is a struct with a name.
static RuleText guessByStruct(const FunctionDecl *F, bool IsPlainlyAdding,
                              Function &Known) {
  for (const ParmVarDecl *P : llvm::reverse(F->parameters())) {
    std::string Key = nameField(P->getType());
    bool HasCallbacks = isFactory(P->getType());
    if (Key.empty() ||
        !(HasCallbacks ? IsPlainlyAdding || !P->getType()->isReferenceType()
                       : Words(rules::simpleName(F)).startsWith("register") &&
                             !P->getFunctionScopeIndex()))
      continue;
    const ParmVarDecl *Count = findParameter(F, [](const ParmVarDecl *Other) {
      return Other->getType()->isIntegerType() &&
             Words(rules::simpleName(Other)).has("n count num");
    });
    if (P->getType()->isPointerType())
      Known.MayLoop = {P->getFunctionScopeIndex(), parameterValue(P), Key,
                       Count ? parameterValue(Count) : ""};
    return {{"key", parameterValue(P, Key)}, {"instance", contextOf(F, P)}};
  }
  return {};
}

static RuleText guessRegistry(const FunctionDecl *F, Function &Known) {
  Words Name(rules::simpleName(F));
  bool IsConstructor = isa<CXXConstructorDecl>(F);
  bool MayAdd = !IsConstructor && Name.has("add insert define install");
  bool Adds =
      IsConstructor
          ? Name.has("register registrar registerer registrator")
          : Name.has("register") ||
                (MayAdd && (isNamedLikeRegistry(F) || Name.has("factory")));
  MayAdd &=
      !Name.has("insert listener observer timer task job work event watch");
  if (!(Adds || MayAdd) || Name.has("cache") || Name.has(UndoWords) ||
      Name.startsWith(AccessorWords))
    return {};
  RuleText Keys = guessByName(F, Adds);
  return Keys.empty() && (Adds || F->getNumParams() == 1)
             ? guessByStruct(F, Adds, Known)
             : Keys;
}

static RuleText guessJob(const FunctionDecl *F) {
  constexpr StringRef Verbs =
      "handle execute exec process serve dispatch run on";
  constexpr StringRef Nouns = "request query statement sql rpc";
  Words Name(rules::simpleName(F));
  if (!Name.has(Verbs) || !(Name.has(Nouns) || Name.without(Verbs).empty()) ||
      isa<CXXConstructorDecl>(F) || Name.has(UndoWords) ||
      Name.startsWith(AccessorWords) ||
      Name.has("error start end begin finish done init check hook"))
    return {};
  for (const ParmVarDecl *P : F->parameters()) {
    QualType T = P->getType();
    Words Own(rules::simpleName(P));
    if (isText(T) && Own.has("id"))
      return {{"name", parameterValue(P)}};
    if (isText(T) && Own.has(Nouns))
      return {{"name", parameterValue(P)}, {"private-name", "true"}};
    std::string Type =
        T.getNonReferenceType().getUnqualifiedType().getAsString();
    if (!Words(Type).endsWith(Nouns))
      continue;
    // A group is never hashed, so it is not a path.
    std::string Id = keyMember(T, "id");
    std::string Text =
        Id.empty() ? keyMember(T, "sql text path url target") : "";
    return {
        {"name", parameterValue(P, Id + Text)},
        {"private-name", Text.empty() ? "" : "true"},
        {"group", parameterValue(P, keyMember(T, "route method kind type"))}};
  }
  return {};
}

/// Its callable runs once a result is ready, as work of whoever asked for it.
static bool isNamedLikeContinuation(const FunctionDecl *F) {
  Words Name(rules::simpleName(F));
  return isa<CXXMethodDecl>(F) && !isa<CXXConstructorDecl>(F) &&
         (Name.has("then continuation") || Name.startsWith("continue") ||
          (classWords(F).has("future promise deferred") &&
           (Name.startsWith("on when finally subscribe") ||
            Name.endsWith("callback"))));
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
  constexpr StringRef Pools = "pool threadpool thpool thrpool tpool executor "
                              "scheduler workqueue workq taskq dispatcher loop "
                              "thread";
  if (Name.has("submit enqueue schedule spawn"))
    return true;
  if (!Name.has("add post push dispatch defer async execute run queue start"))
    return false;
  if (classWords(F).has(Pools) || Name.has(Pools))
    return true;
  // A C library's prefix may be any abbreviation, but the type of its first
  // parameter, or the name of what it adds, still tells.
  if (isa<CXXMethodDecl>(F) || !findParameter(F, [](const ParmVarDecl *P) {
        return P->getType()->isFunctionPointerType();
      }))
    return false;
  QualType First = F->getParamDecl(0)->getType();
  return (Name.has("add post push queue") && Name.has("work job task")) ||
         (!First->isFunctionPointerType() &&
          Words(First.getAsString()).has(Pools));
}

static RuleText guessCompile(const FunctionDecl *F) {
  Words Name(rules::simpleName(F));
  bool Compiles = Name.has("compile recompile") ||
                  (Name.has("build") && Name.endsWith("program kernel"));
  if (!Compiles || isa<CXXConstructorDecl, CXXDestructorDecl>(F) ||
      F->isConstexpr() || Name.has(UndoWords) || Name.has(AccessorWords) ||
      Name.has("time unit units option options flag flags error errors context "
               "callback command commands count layer create add size cost "
               "estimate request execute exec run eval match"))
    return {};
  Setting Cached("cached", Name.has("cache cached") ? "true" : "");
  if (const ParmVarDecl *Label = textParameter(F, "name label id"))
    return {{"label", parameterValue(Label)}, Cached};
  // Any other text is likely source or user data.
  if (const ParmVarDecl *Label =
          textParameter(F, "pattern expr expression regex query sql");
      Label && !Label->getType()->isPointerType())
    return {
        {"label", parameterValue(Label)}, {"private-label", "true"}, Cached};
  return {Cached};
}

static void noteOverridden(const FunctionDecl *F, Function &Known) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    for (const CXXMethodDecl *Base : Method->overridden_methods()) {
      // One instantiation of a template may derive from another.
      if (rules::ruleName(Base) != rules::ruleName(F))
        Known.Overrides.insert(rules::ruleName(Base));
      noteOverridden(Base, Known);
    }
}

void readSignature(const FunctionDecl *F, Function &Known) {
  noteOverridden(F, Known);
  Known.IsMethod |= F->isCXXInstanceMember() && !isa<CXXConstructorDecl>(F);
  Known.TakesMore |= llvm::count_if(F->parameters(), [](const ParmVarDecl *P) {
                       return !P->getType()->isIntegerType();
                     }) > 1;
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
    if (Words Name(rules::simpleName(F));
        Name.endsWith("thread") && Name.startsWith("start create spawn new"))
      Keys.emplace_back("thread", "true");
    if (isNamedLikeSpawn(F) || isNamedLikeContinuation(F))
      Known.Guesses.emplace(Section::Spawns, Keys);
    Known.Work.emplace(P->getFunctionScopeIndex(), std::move(Keys));
  }
  if (RuleText Keys = guessRegistry(F, Known); !Keys.empty())
    Known.Guesses.emplace(Section::Registries, std::move(Keys));
  if (RuleText Keys = guessJob(F); !Keys.empty())
    Known.Guesses.emplace(Section::Jobs, std::move(Keys));
  if (RuleText Keys = guessCompile(F); !Keys.empty())
    Known.Guesses.emplace(Section::Compiles, std::move(Keys));
}

} // namespace tasktrail::scan
