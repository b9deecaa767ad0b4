// `missing` finds a key that the linker dropped, in any kind of input, and says
// how to keep it.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %compile -fPIC %s -o zstd.o && %compile -flto=thin %s -o lto.o
// RUN: echo notes > notes && llvm-ar rcs libfat.a notes zstd.o lto.o
// RUN: llvm-ar rcs --thin libthin.a zstd.o && %build -shared zstd.o -o libzstd.so
// RUN: %compile -DMAIN %s -o main.o && %build main.o libthin.a -o app
// RUN: tasktrail missing zstd app *.a *.so zstd.o > out 2>&1; test $? = 1
// RUN: FileCheck %s < out
// RUN: %build main.o -Wl,--whole-archive libthin.a -Wl,--no-whole-archive -o app
// RUN: tasktrail missing 'z*' app libthin.a | grep 'libthin.a(zstd.o) *yes'
// RUN: tasktrail missing zstd app | grep 'app *yes'
// RUN: not tasktrail missing ztsd app 2>&1 | grep "did you mean 'zstd'"
// RUN: tasktrail missing zstd app notes; test $? = 2

namespace app {
inline bool addFunction(const char *) { return true; }
} // namespace app

#ifdef MAIN
int main() {}
#else
// CHECK:      udf zstd {{.*}}missing.cpp:[[@LINE+8]] {{.*}}libfat.a(zstd.o) no
// CHECK-NEXT: libfat.a(lto.o) no
// CHECK-NEXT: libthin.a(zstd.o) no
// CHECK-NEXT: libzstd.so no
// CHECK-NEXT: zstd.o no
// CHECK-NEXT: -Wl,--whole-archive libfat.a -Wl,--no-whole-archive
// CHECK:      libzstd.so registers the key only if it is loaded
// CHECK-NEXT: zstd.o is not in app
static bool Added = app::addFunction("zstd");
#endif
