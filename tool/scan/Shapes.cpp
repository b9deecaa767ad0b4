// A class that is only named in a signature is often not instantiated, so its
// template's pattern is consulted instead.

#include "scan/Shapes.h"
#include "rules/Names.h"
#include "scan/Words.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace tasktrail::scan {

constexpr StringRef CallableWords =
    "f fn fun func function functor callable callback closure handler job "
    "lambda routine runnable task work continuation next";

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

/// The name of the template that \p T is made from, if it is.
static Words templateWords(QualType T) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  return Words(Class ? Class->getName() : "");
}

static QualType firstTypeArgument(QualType T) {
  ArrayRef<TemplateArgument> Arguments =
      cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl())
          ->getTemplateArgs()
          .asArray();
  return !Arguments.empty() && Arguments[0].getKind() == TemplateArgument::Type
             ? Arguments[0].getAsType()
             : QualType();
}

/// What a raw or smart pointer points to.
static QualType pointee(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType())
    return T->getPointeeType();
  return templateWords(T).endsWith("ptr pointer") ? firstTypeArgument(T)
                                                  : QualType();
}

/// The struct or class that \p T is or points to, in C too.
static const RecordDecl *structOf(QualType T) {
  if (!pointee(T).isNull())
    T = pointee(T);
  const RecordDecl *Struct = classOf(T);
  if (!Struct)
    Struct = T->getAsRecordDecl();
  return Struct && !Struct->isInStdNamespace() ? Struct->getDefinition()
                                               : nullptr;
}

bool isFunction(QualType T) {
  T = T.getNonReferenceType();
  return T->isFunctionPointerType() || T->isFunctionType() ||
         T->isMemberFunctionPointerType() || isCallableClass(classOf(T));
}

static bool isPlainFactory(QualType T) {
  T = T.getNonReferenceType();
  if (isFunction(T))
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
  const RecordDecl *Struct = structOf(T);
  return Struct && llvm::any_of(Struct->fields(), [](const FieldDecl *Field) {
           return isPlainFactory(Field->getType());
         });
}

QualType elementOf(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType())
    return T->getPointeeType();
  if (const ArrayType *Array = T->getAsArrayTypeUnsafe())
    return Array->getElementType();
  return templateWords(T).has("array vector list span deque")
             ? firstTypeArgument(T)
             : QualType();
}

std::string nameField(QualType T) {
  const RecordDecl *Struct = T.isNull() || isText(T) ? nullptr : structOf(T);
  if (!Struct || Struct->field_empty())
    return "";
  for (const FieldDecl *Field : Struct->fields())
    if (isText(Field->getType()) &&
        (Field->getName().ends_with_insensitive("name") ||
         Words(Field->getName()).endsWith("key id cmd command keyword")))
      return "." + Field->getName().str();
  // C's way to derive is to start with the base.
  const FieldDecl *First = *Struct->field_begin();
  std::string Own = "." + First->getName().str();
  if (isText(First->getType()))
    return isFactory(T) ? Own : "";
  std::string Inner =
      First->getType()->isRecordType() && pointee(First->getType()).isNull()
          ? nameField(First->getType())
          : "";
  return Inner.empty() || First->isAnonymousStructOrUnion() ? Inner
                                                            : Own + Inner;
}

std::string keyMember(QualType T, StringRef Vocabulary) {
  const RecordDecl *Struct = structOf(T);
  if (!Struct)
    return "";
  for (const Decl *Member : Struct->decls()) {
    const auto *Field = dyn_cast<FieldDecl>(Member);
    const auto *Getter = dyn_cast<CXXMethodDecl>(Member);
    if (!Field && !(Getter && Getter->isConst() && !Getter->getNumParams()))
      continue;
    StringRef Name = rules::simpleName(cast<NamedDecl>(Member));
    QualType Result = Field ? Field->getType() : Getter->getReturnType();
    std::string Own = Words(Name).without("m get request query");
    if (isKey(Result) && llvm::is_contained(llvm::split(Vocabulary, ' '), Own))
      return "." + Name.str() + (Getter ? "()" : "");
  }
  return "";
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

std::string parameterValue(const ParmVarDecl *P, StringRef Steps) {
  if (Steps.empty())
    return "";
  return parameterValue(P) + (pointee(P->getType()).isNull() ? "." : "->") +
         Steps.drop_front().str();
}

} // namespace tasktrail::scan
