// A class that is only named in a signature is often not instantiated, so its
// template's pattern is consulted instead.

#include "scan/Shapes.h"
#include "rules/Names.h"
#include "scan/Words.h"

using namespace clang;

namespace tasktrail::scan {

constexpr StringRef CallableWords =
    "f fn fun func function functor callable callback closure handler job "
    "lambda routine runnable task work";

const CXXRecordDecl *classOf(QualType T) {
  if (T.isNull())
    return nullptr;
  T = T.getNonReferenceType().getCanonicalType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition())
    return Class->getDefinition();

  const TemplateDecl *Template = nullptr;
  if (const auto *Special =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    Template = Special->getSpecializedTemplate();
  else if (const auto *Dependent = T->getAs<TemplateSpecializationType>())
    Template = Dependent->getTemplateName().getAsTemplateDecl();
  if (const auto *Pattern = dyn_cast_or_null<ClassTemplateDecl>(Template))
    Class = Pattern->getTemplatedDecl();
  return Class && Class->hasDefinition() ? Class->getDefinition() : Class;
}

/// The first method of the class or its bases that passes \p Test.
static const CXXMethodDecl *
findMethod(const CXXRecordDecl *Class,
           llvm::function_ref<bool(const CXXMethodDecl *)> Test,
           int Depth = 0) {
  // A template may name itself as its base.
  if (!Class || !Class->hasDefinition() || Depth == 8)
    return nullptr;
  for (const Decl *Member : Class->decls())
    if (const auto *Method =
            dyn_cast_or_null<CXXMethodDecl>(Member->getAsFunction());
        Method && Test(Method))
      return Method;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXMethodDecl *Found =
            findMethod(classOf(Base.getType()), Test, Depth + 1))
      return Found;
  return nullptr;
}

static bool hasMethod(const CXXRecordDecl *Class, StringRef Name) {
  return findMethod(Class, [&](const CXXMethodDecl *Method) {
    return rules::simpleName(Method) == Name;
  });
}

bool isText(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType() || T->isArrayType())
    return T->getPointeeOrArrayElementType()->isCharType();
  const CXXRecordDecl *Class = classOf(T);
  return Class &&
         Words(rules::simpleName(Class)).has("string str slice name text") &&
         (!Class->hasDefinition() ||
          (hasMethod(Class, "data") && hasMethod(Class, "size")));
}

bool isKey(QualType T) {
  T = T.getNonReferenceType();
  return isText(T) || (T->isIntegralOrEnumerationType() && !T->isBooleanType());
}

static bool isCallableClass(const CXXRecordDecl *Class) {
  if (!Class)
    return false;
  Words Name(rules::simpleName(Class));
  // The primary template of a type-erased function is usually left undefined.
  if (!Class->hasDefinition())
    return Class->getDescribedClassTemplate() && Name.endsWith(CallableWords);
  return !Name.endsWith("ref view") && hasMethod(Class, "operator()");
}

static bool isNamedLikeCallable(QualType T) {
  return Words(T.getUnqualifiedType().getAsString()).has(CallableWords);
}

bool isCallable(const ParmVarDecl *P) {
  QualType T = P->getType().getNonReferenceType();
  // A callee that takes a mutable lvalue runs the caller's own object.
  if (P->isParameterPack() ||
      (P->getType()->isLValueReferenceType() && !T.isConstQualified()))
    return false;
  if (const CXXRecordDecl *Class = classOf(T))
    return isCallableClass(Class);
  return T->isDependentType() && !T->isPointerType() &&
         (isNamedLikeCallable(T) ||
          Words(rules::simpleName(P)).endsWith(CallableWords));
}

/// What a raw or smart pointer points to.
static QualType pointee(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType())
    return T->getPointeeType();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  if (!Class || !Words(Class->getName()).endsWith("ptr pointer"))
    return {};
  ArrayRef<TemplateArgument> Arguments = Class->getTemplateArgs().asArray();
  return !Arguments.empty() && Arguments[0].getKind() == TemplateArgument::Type
             ? Arguments[0].getAsType()
             : QualType();
}

static bool isPlainFactory(QualType T) {
  T = T.getNonReferenceType();
  if (T->isFunctionPointerType() || T->isFunctionType() ||
      isCallableClass(classOf(T)))
    return true;
  const CXXRecordDecl *Pointee = classOf(pointee(T));
  if (Pointee && Pointee->hasDefinition() && Pointee->isPolymorphic())
    return true;
  return T->isDependentType() &&
         (isNamedLikeCallable(T) ||
          Words(T.getAsString()).has("factory creator maker builder"));
}

bool isFactory(QualType T) {
  if (T.isNull() || isText(T))
    return false;
  if (isPlainFactory(T))
    return true;
  const CXXRecordDecl *Class = classOf(pointee(T).isNull() ? T : pointee(T));
  return Class && Class->hasDefinition() && !Class->isInStdNamespace() &&
         llvm::any_of(Class->fields(), [](const FieldDecl *Field) {
           return isPlainFactory(Field->getType());
         });
}

const CXXMethodDecl *runMethod(QualType T) {
  QualType Object =
      T->isLValueReferenceType() && pointee(T).isNull() ? T : pointee(T);
  return findMethod(classOf(Object), [](const CXXMethodDecl *Method) {
    return Method->isVirtual() &&
           (Method->getOverloadedOperator() == OO_Call ||
            Words(rules::simpleName(Method)).without("do task job") == "run" ||
            Words(rules::simpleName(Method)).without("do task job") ==
                "execute");
  });
}

std::string parameterValue(const ParmVarDecl *P) {
  StringRef Name = rules::simpleName(P);
  // `$T0` and `$C0` would mean template arguments.
  bool IsUsable = !Name.empty() && !P->isParameterPack() &&
                  !(Name.size() > 1 && (Name[0] == 'T' || Name[0] == 'C') &&
                    isdigit(Name[1]));
  return "$" +
         (IsUsable ? Name.str() : std::to_string(P->getFunctionScopeIndex()));
}

} // namespace tasktrail::scan
