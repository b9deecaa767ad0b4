// The template is read as printed text, with its macros expanded, since
// dependent types and expressions come in too many forms to visit.
// Instantiating it on trial is no option: an error there cannot be taken back.

#include "plugin/ast/Inspection.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace tasktrail::plugin {

StringRef findInspection(const FunctionDecl *Callee, unsigned Index,
                         bool IsLValue) {
  const FunctionDecl *Pattern = Callee->getTemplateInstantiationPattern();
  const ParmVarDecl *Parameter =
      Pattern->getParamDecl(std::min(Index, Pattern->getNumParams() - 1));
  QualType Declared = Parameter->getType().getNonPackExpansionType();
  if (Declared->isLValueReferenceType() &&
      !Declared.getNonReferenceType().isConstQualified())
    return "the callee may run or keep the caller's own object";

  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Pattern->print(Out);
  // A wrapper has a call operator, so that member may be named.
  for (size_t At; (At = Text.find("operator()")) != std::string::npos;)
    Text[At] = ' ';
  auto Has = [&](const std::string &Expression) {
    return llvm::Regex(Expression).match(Text);
  };

  const std::string Start = "[^[:alnum:]_.]", End = "[^[:alnum:]_]";
  const std::string Letter = "[[:alpha:]_]";
  std::string Name =
      Parameter->getIdentifier() ? Parameter->getName().str() : "#";
  std::string Type = llvm::Regex::escape(
      Declared.getNonReferenceType().getUnqualifiedType().getAsString());
  std::string AnyType =
      "((std::)?(decay|remove_[a-z]+)_t<" + Type + ">|" + Type + ")";
  std::string Object =
      "(" + Name + "|(forward<[^()]*>|move)\\(" + Name + "\\))";

  if (Has(Start + Object + "(\\.|->)" + Letter) ||
      Has(Start + AnyType + "::" + Letter))
    return "the callee uses other members of the callable";
  if (Has("static_assert\\([^;]*sizeof ?\\(?(" + AnyType + "|" + Name + ")" +
          End))
    return "the callee limits the size of the callable";
  if (Has("if constexpr \\([^{]*(is_same|is_base_of|is_empty|requires)[^{]*" +
          Start + "(" + Type + "|" + Name + ")" + End))
    return "the callee depends on the callable's type";
  if (IsLValue && (Has("\\[&[],][^;]*\\{.*" + Start + Name + End) ||
                   Has("[[,(=] ?&" + Name + End) ||
                   Has("(ref|addressof)\\(" + Name + "\\)")))
    return "the callee may keep a reference to the caller's object";
  return "";
}

} // namespace tasktrail::plugin
