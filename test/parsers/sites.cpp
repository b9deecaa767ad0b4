// `sites` lists a site once, however many objects of a binary have it inline.
// RUN: %compile -fPIC %s -o %t.a.o && cp %t.a.o %t.b.o
// RUN: %build -shared %t.a.o %t.b.o -o %t.so
// RUN: tasktrail sites %t.so --format=csv | FileCheck %s
// RUN: tasktrail sites %t.so --skipped | grep -x 'no sites'

// A damaged table is an error, and not an empty list.
// RUN: llvm-objcopy --dump-section tasktrail_sites=%t.table %t.a.o
// RUN: truncate -s 40 %t.table && echo | clang -xc -c - -o %t.bad.o
// RUN: llvm-objcopy --add-section tasktrail_sites=%t.table %t.bad.o
// RUN: not tasktrail sites %t.bad.o 2>&1 | grep 'bad.o: its site table is damaged'

namespace app {
void addFunction(const char *);
} // namespace app

// CHECK:      kind,rule,site,skipped,key
// CHECK-NEXT: add,udf,{{.*}}sites.cpp:[[@LINE+2]],,upper,
// CHECK-NOT:  upper
inline void addUpper() { app::addFunction("upper"); }
static const bool Added = (addUpper(), true);
