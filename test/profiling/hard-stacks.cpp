// Fast sampling survives malloc, exceptions, loading and unloading libraries on
// two threads, and generated code that has no unwind information.
// RUN: echo 'int entry(void) { return 1; }' | clang -xc -shared -fPIC - -o %t.so
// RUN: %build -O1 -g %s -o %t
// RUN: %record --stages=hard --sample-hz=10000 %t %t.so
// RUN: %rows summary %t.log 'samples > 20, problems' | FileCheck %s
// CHECK: True {}
// RUN: tasktrail export %t.log --to=folded -o %t.stacks
// RUN: FileCheck %s --check-prefix=STACKS < %t.stacks
// STACKS-DAG: {{.*}};loads;
// STACKS-DAG: {{.*}};throws;
// STACKS-DAG: {{.*}};generates;{{[^;]+}};calledFromGenerated

#include "Inputs/pool.h"
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>

template <class Function> static void repeat(Function Step) {
  long long End = app::nanoseconds(CLOCK_THREAD_CPUTIME_ID) + 100000000;
  while (app::nanoseconds(CLOCK_THREAD_CPUTIME_ID) < End)
    Step();
}

[[gnu::noinline]] static void loads(const char *Library) {
  dlclose(dlopen(Library, RTLD_NOW));
  asm volatile("");
}

[[gnu::noinline]] static void throws() {
  try {
    throw std::string(5000, 'x');
  } catch (const std::string &) {
  }
}

[[gnu::noinline]] static void calledFromGenerated() {
  for (int I = 0; I != 100000; ++I)
    asm volatile("");
}

// Both call their argument. The second leaves rubbish in the frame pointer.
#ifdef __x86_64__
static const char Orderly[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
static const char Hostile[] = "\x55\x48\x89\xf5\xff\xd7\x5d\xc3";
#else
static const unsigned Orderly[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0000,
                                   0xa8c17bfd, 0xd65f03c0};
static const unsigned Hostile[] = {0xa9bf7bfd, 0xaa0103fd, 0xd63f0000,
                                   0xa8c17bfd, 0xd65f03c0};
#endif

[[gnu::noinline]] static void generates(const void *Code, long Rubbish) {
  auto *Page =
      static_cast<char *>(mmap(nullptr, 64, PROT_READ | PROT_WRITE | PROT_EXEC,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::memcpy(Page, Code, sizeof(Orderly));
  __builtin___clear_cache(Page, Page + 64);
  reinterpret_cast<void (*)(void (*)(), long)>(Page)(calledFromGenerated,
                                                     Rubbish);
  munmap(Page, 64);
}

int main(int, char **Arguments) {
  app::Pool Workers(2);
  for (int Thread = 0; Thread != 2; ++Thread)
    Workers.submit("hard", [=] {
      long Rubbish = 8;
      repeat([&] { loads(Arguments[1]), throws(), throws(); });
      repeat([&] {
        generates(Orderly, 0);
        generates(Hostile, Rubbish = (Rubbish * 24 + 8) % (1L << 48));
      });
    });
}
