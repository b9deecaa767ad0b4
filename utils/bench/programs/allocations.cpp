// Prints how many allocations a spawn makes, for several sizes of lambda, if
// the pool takes a std::function and if it takes any callable and stores it in
// one.

#include "measure.h"
#include <array>
#include <functional>

static long Allocations;

void *operator new(size_t Size) {
  ++Allocations;
  return std::malloc(Size);
}
void operator delete(void *Block) noexcept { std::free(Block); }
void operator delete(void *Block, size_t) noexcept { std::free(Block); }

namespace bench {
struct AnyQueue {
  template <class Function> void push(Function Work) { keep(Work); }
  [[gnu::noinline]] void keep(std::function<void()> Work) { Work(); }
};
struct Queue {
  [[gnu::noinline]] void push(std::function<void()> Work) { Work(); }
};
} // namespace bench

template <class Pool, size_t Size> static void countFor(const char *Name) {
  std::array<char, Size> Captured = {};
  long Before = Allocations;
  Pool().push([Captured] { asm volatile("" : : "r"(&Captured)); });
  std::printf("%s-%zu %ld\n", Name, Size, Allocations - Before);
}

int main() {
  countFor<bench::Queue, 16>("std::function");
  countFor<bench::Queue, 64>("std::function");
  countFor<bench::AnyQueue, 16>("deduced");
  countFor<bench::AnyQueue, 64>("deduced");
}
