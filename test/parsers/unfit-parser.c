// A library that is no parser, or one for another interface, is refused.
// RUN: clang -shared -fPIC %s -o %t.none.so -Dtasktrail_parser=other -DVERSION=1
// RUN: clang -shared -fPIC %s -o %t.version.so -DVERSION=99
// RUN: clang -shared -fPIC %s -o %t.library.so -DVERSION=1
// RUN: for name in absent none version library; do \
// RUN:   not tasktrail parse %sample --parser=%t.$name.so; done 2>&1 | grep -v ^+ | FileCheck %s
// CHECK:      absent.so: cannot open shared object file
// CHECK-NEXT: none.so: not a parser
// CHECK-NEXT: version.so: built for version 99 of the parser interface, not 1
// CHECK-NEXT: library.so: built with another; rebuild it with

struct {
  unsigned Version;
  const char *Library;
} tasktrail_parser = {VERSION, "another"};
