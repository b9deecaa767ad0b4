// registry COUNT: adds distinct names to a hash table, from six calls deep.

#include "measure.h"
#include <string>
#include <unordered_map>

namespace bench {
struct Table {
  void add(const std::string &Name) { Entries.emplace(Name, 1); }
  std::unordered_map<std::string, int> Entries;
};
} // namespace bench

template <int Depth> [[gnu::noinline]] static void fill(long Count) {
  if constexpr (Depth != 0) {
    fill<Depth - 1>(Count);
    asm volatile("");
  } else {
    bench::Table Registry;
    std::string Name = "registry.entry.00000000";
    bench::report(bench::costOf(Count, [&](long Index) {
      for (auto Digit = Name.rbegin(); Index; Index /= 10)
        *Digit++ = static_cast<char>('0' + Index % 10);
      Registry.add(Name);
    }));
  }
}

int main(int, char **Arguments) { fill<6>(std::atol(Arguments[1])); }
