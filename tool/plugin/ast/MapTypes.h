// What the types of a map and of its keys say about how keys can be read.

#ifndef TASKTRAIL_PLUGIN_AST_MAPTYPES_H
#define TASKTRAIL_PLUGIN_AST_MAPTYPES_H

#include "clang/AST/DeclCXX.h"

namespace tasktrail::plugin {

/// Whether \p Word is part of the class's name, in any case.
bool isCalled(const clang::CXXRecordDecl *Class, llvm::StringRef Word);
bool isIterator(clang::QualType T);
/// Whether neither is null, and they differ at most in qualifiers.
bool areSame(clang::QualType A, clang::QualType B);
/// The type of the `first` or the `second` of \p Owner; null if that is no
/// pair.
clang::QualType fieldType(clang::QualType Owner, llvm::StringRef Name);

/// A map or a set. A type is null if the class does not say.
struct MapType {
  explicit MapType(const clang::CXXRecordDecl *Class);

  /// Null unless its values are maps.
  const clang::CXXRecordDecl *inner() const;
  /// Whether its iterators lead to a key, or to a pair that starts with one.
  bool iteratesKeys() const;
  /// Whether a value stays at one address for as long as it is in the map.
  bool keepsAddresses() const;
  /// Whether looking a key up runs none of the user's code.
  bool looksUpUnseen() const;

  const clang::CXXRecordDecl *Class;
  /// The class or base that declares `mapped_type`, whose address is the map's
  /// instance. Null for a set.
  const clang::CXXRecordDecl *Owner = nullptr;
  clang::QualType Key, Element;
  bool HasPairs;
};

/// Whether \p T is a C string, or a string of the standard library.
bool isPlainText(clang::QualType T);
/// Whether \p T is that, or any class with `data()` and `size()`.
bool isText(clang::QualType T);
/// Whether a \p T that is made from text has that text. A library's class is
/// taken to. The user's must have constructors that only store it.
bool holdsTextAsGiven(clang::QualType T);

} // namespace tasktrail::plugin

#endif
