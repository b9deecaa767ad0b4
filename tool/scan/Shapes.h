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
/// Something that makes or does things: a callable, a function pointer, a
/// pointer to a polymorphic class, or a struct that holds one of those.
bool isFactory(clang::QualType T);
/// For a pointer or reference to a task object, the virtual method that runs
/// it.
const clang::CXXMethodDecl *runMethod(clang::QualType T);

/// As a rule would write it: `$name`, or else `$N`.
std::string parameterValue(const clang::ParmVarDecl *P);

} // namespace tasktrail::scan

#endif
