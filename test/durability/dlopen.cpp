// A plain program may load instrumented libraries and unload them, while its
// threads live on. Each record keeps the library that made it, even when the
// next is loaded at the same address.
// RUN: %build -g -DLIBRARY -shared -fPIC %s -o %t.one.so && cp %t.one.so %t.two.so
// RUN: %plain %s -o %t && %record %t %t.one.so %t.two.so %t.one.so
// RUN: %rows registry %t.log 'site["object"][-6:], callers[0]["object"][-6:], job' \
// RUN:   | FileCheck %s
// CHECK: one.so one.so loaded
// CHECK-NEXT: two.so two.so loaded
// CHECK-NEXT: one.so one.so loaded
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=CLEAN
// CLEAN: {}

#ifdef LIBRARY
#include "Inputs/engine.h"
extern "C" void entry() {
  app::request("loaded", [] { app::note("key"); });
}
#else
#include <dlfcn.h>
#include <thread>

int main(int Count, char **Arguments) {
  std::thread([=] {
    for (int I = 1; I != Count; ++I) {
      void *Library = dlopen(Arguments[I], RTLD_NOW);
      reinterpret_cast<void (*)()>(dlsym(Library, "entry"))();
      dlclose(Library);
    }
  }).join();
}
#endif
