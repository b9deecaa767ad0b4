// A query engine in miniature. A query sums an expression over a range of rows:
// the expression is compiled, and the rows are scanned in parts, on a pool.

#include "jit.h"
#include "pool.h"
#include <iostream>

namespace engine {

struct Query {
  std::string Id;
  Expression Summed;
  uint64_t Rows;
};

class Session {
public:
  uint64_t execute(const Query &Request) {
    llvm::orc::JITDylib &Library = Compiler.add(Request.Id, Request.Summed);
    std::vector<std::future<uint64_t>> Sums;
    for (uint64_t Part = 0; Part != Parts; ++Part)
      Sums.push_back(Scanners.submit([&, Part] {
        Jit::Code Evaluate = Compiler.find(Library, Request.Summed);
        uint64_t Sum = 0;
        for (uint64_t Row = Part; Row < Request.Rows; Row += Parts)
          Sum += Evaluate(Row);
        return Sum;
      }));

    uint64_t Total = 0;
    for (std::future<uint64_t> &Sum : Sums)
      Total += Sum.get();
    return Total;
  }

private:
  static constexpr uint64_t Parts = 4;
  Jit Compiler;
  Pool Scanners{2};
};

} // namespace engine

/// What a tool might generate: far more code than its few rows are worth.
static engine::Expression checksum() {
  engine::Expression Made{"checksum", {}};
  for (uint64_t Round = 1; Round <= 400; ++Round)
    Made.Steps.insert(
        Made.Steps.end(),
        {{"times", 2654435761}, {"flip", Round}, {"modulo", 1000003 + Round}});
  return Made;
}

int main() {
  engine::Expression Price{"price", {{"times", 119}, {"divide", 100}}};
  engine::Expression Weekday{"weekday", {{"plus", 4}, {"modulo", 7}}};
  const engine::Query Queries[] = {{"q1", Price, 1'000'000},
                                   {"q2", Weekday, 200'000'000},
                                   {"q3", Price, 5'000'000},
                                   {"q4", checksum(), 1'000},
                                   {"q5", Price, 20'000'000}};

  engine::Session Database;
  for (const engine::Query &Request : Queries)
    std::cout << Request.Id << ": " << Database.execute(Request) << '\n';
}
