// Prints how many allocations a spawn through std::function makes, for several
// sizes of lambda.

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
struct Queue {
  [[gnu::noinline]] void push(std::function<void()> Work) { Work(); }
};
} // namespace bench

template <size_t Size> static void countFor() {
  std::array<char, Size> Captured = {};
  long Before = Allocations;
  bench::Queue().push([Captured] { asm volatile("" : : "r"(&Captured)); });
  std::printf("%zu %ld\n", Size, Allocations - Before);
}

int main() {
  countFor<8>();
  countFor<16>();
  countFor<64>();
}
