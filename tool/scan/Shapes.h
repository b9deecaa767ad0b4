// What a type could be to a rule. These work inside templates too, where they
// fall back on names.

#ifndef TASKTRAIL_SCAN_SHAPES_H
#define TASKTRAIL_SCAN_SHAPES_H

#include "clang/AST/DeclCXX.h"
#include <string>

namespace tasktrail::scan {

/// The class, or the class template's pattern, behind any reference.
const clang::CXXRecordDecl *classOf(clang::QualType T);

/// A C string, or a class with data() and size().
bool isText(clang::QualType T);
/// Text, an integer or an enum.
bool isKey(clang::QualType T);
/// A callable object that owns its state.
bool isCallable(const clang::ParmVarDecl *P);
/// A function pointer, or an object that can be called.
bool isFunction(clang::QualType T);
/// Something that makes or does things: a callable, a function pointer, a
/// pointer to a polymorphic class, or a struct that holds one of those.
bool isFactory(clang::QualType T);
/// For a pointer or reference to a task object, the virtual method that runs
/// it.
const clang::CXXMethodDecl *runMethod(clang::QualType T);

/// What a pointer points to, or what an array or a sequence holds; else null.
clang::QualType elementOf(clang::QualType T);
/// For a struct or a pointer to one, the text that names it, as in ".name".
std::string nameField(clang::QualType T);
/// The field or const getter that is a key and is named by one of \p
/// Vocabulary, as in ".id()"; or empty.
std::string keyMember(clang::QualType T, llvm::StringRef Vocabulary);

/// As a rule would write it: `$name`, or else `$N`.
std::string parameterValue(const clang::ParmVarDecl *P);
/// The same, and then \p Steps, which start with a dot.
std::string parameterValue(const clang::ParmVarDecl *P, llvm::StringRef Steps);

} // namespace tasktrail::scan

#endif
