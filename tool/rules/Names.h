// Compares the names in rules with Clang's declarations.

#ifndef TASKTRAIL_RULES_NAMES_H
#define TASKTRAIL_RULES_NAMES_H

#include "rules/Rules.h"
#include "clang/AST/DeclTemplate.h"

namespace tasktrail::rules {

/// A declaration's own name; for a constructor or destructor, its class's.
llvm::StringRef simpleName(const clang::NamedDecl *D);

/// The name as a rule would give it: no inline or anonymous namespaces, and no
/// template arguments.
std::string ruleName(const clang::NamedDecl *D);

/// The first declaration of the top-level namespace around \p D, or null.
const clang::NamespaceDecl *outermostNamespace(const clang::Decl *D);

/// Whether \p Parts spell out where \p D is declared.
bool isNamed(const clang::NamedDecl *D, llvm::ArrayRef<Name::Part> Parts);

/// The outermost namespace, class or function around \p D; null for a global.
const clang::NamedDecl *outermostScope(const clang::NamedDecl *D);
/// False if \p Parts can be the name of nothing that has that outermost scope.
bool mayNameWithin(const clang::NamedDecl *Outermost,
                   llvm::ArrayRef<Name::Part> Parts);

/// Whether \p Parts would spell out where \p D is but for the case of some
/// letters, and are not the name of something else.
bool isNamedButForCase(const clang::NamedDecl *D,
                       llvm::ArrayRef<Name::Part> Parts);

/// Whether \p Parts lead to \p F by way of aliases, using-declarations or base
/// classes, as they would in C++.
bool resolvesTo(const clang::FunctionDecl *F, llvm::ArrayRef<Name::Part> Parts);

/// The members of that name in \p Class, or else in the first base to have any.
clang::DeclContextLookupResult findMembers(const clang::CXXRecordDecl *Class,
                                           clang::DeclarationName Wanted);
clang::DeclContextLookupResult findMembers(const clang::CXXRecordDecl *Class,
                                           llvm::StringRef Wanted);
bool hasMember(const clang::CXXRecordDecl *Class, llvm::StringRef Wanted);
/// A member that is a type alias, and the type that it stands for; or null.
const clang::TypedefNameDecl *findAlias(const clang::CXXRecordDecl *Class,
                                        llvm::StringRef Wanted);
clang::QualType memberType(const clang::CXXRecordDecl *Class,
                           llvm::StringRef Wanted);
/// \p Class, or its template if it has not been instantiated yet.
const clang::CXXRecordDecl *classOrTemplate(const clang::CXXRecordDecl *Class);

/// The variable, enumerator or function without parameters that `$::Name` is.
clang::ValueDecl *findGlobal(clang::ASTContext &Ctx, llvm::StringRef Name);

/// The variables in the scope that \p Name says, qualified as it is.
std::vector<std::string> globalsBeside(clang::ASTContext &Ctx,
                                       llvm::StringRef Name);

/// What `$TN` counts through: a declaration's own template arguments, then
/// those of the classes around it, from the inside out.
llvm::SmallVector<clang::TemplateArgument, 4>
templateArguments(const clang::NamedDecl *D);

/// The parameter that a value starts from. Every redeclaration's names count.
std::optional<unsigned> findParameter(const clang::FunctionDecl *F,
                                      const Value &V);

} // namespace tasktrail::rules

#endif
