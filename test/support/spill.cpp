// The spilling containers give what the standard ones do, whether or not they
// pass their budget, and a TMPDIR that cannot be written is a clear error.
// RUN: %plain %s %root/tool/support/Spill.cpp %root/tool/support/TempFile.cpp \
// RUN:   -I%root/tool %llvm -o %t
// RUN: %t
// RUN: env TMPDIR=%t.absent not %t | FileCheck %s
// CHECK: .absent: cannot use a temporary file: No such file {{.*}} set TMPDIR
#include "support/Spill.h"
#include "support/Pack.h"
#include <cassert>
#include <cstdio>
#include <random>
#include <tuple>

using namespace tasktrail;

std::mt19937_64 seeded(1);

void sortNumbers(size_t budget, size_t count) {
  Sorter<uint64_t, std::greater<>> sorter(budget);
  std::vector<uint64_t> plain(count);
  for (uint64_t &each : plain)
    sorter.add(each = seeded() % 1000);
  std::sort(plain.rbegin(), plain.rend());
  for (uint64_t each : plain)
    assert(*sorter.next() == each);
  assert(!sorter.next() && !sorter.next());
}

void sortRecords(size_t budget, size_t count) {
  RecordSorter sorter(budget);
  std::vector<std::tuple<std::string, uint64_t, size_t>> plain;
  for (size_t arrival = 0; arrival != count; ++arrival) {
    std::string text(seeded() % 12, '\0');
    for (char &each : text)
      each = "\0\1\xff"[seeded() % 3];
    plain.emplace_back(text, seeded() % 3 << 40, arrival);
    sorter.add(Packer().keyText(text).keyNumber(std::get<1>(plain.back())),
               Packer().number(arrival).text(
                   std::string(arrival % 999 ? 0 : 100000, 'x')));
  }
  std::sort(plain.begin(), plain.end());
  for (const auto &[text, number, arrival] : plain) {
    const RecordSorter::Record *next = sorter.next();
    Unpacker key(next->Key), value(next->Value);
    assert(key.keyText() == text && key.keyNumber() == number);
    assert(value.number() == arrival);
    assert(value.text().size() == (arrival % 999 ? 0 : 100000));
  }
  assert(!sorter.next());
}

void storeItems(size_t budget, size_t count) {
  struct Item {
    uint32_t parts[3];
  };
  SpillVector<Item> stored(budget);
  std::vector<uint32_t> plain(count);
  for (size_t turn = 0; turn != count; ++turn) {
    size_t index = seeded() % count;
    stored.set(index, {{0, 0, plain[index] = seeded()}});
    index = seeded() % count;
    assert(stored.get(index).parts[2] == plain[index]);
  }
}

int main() {
  try {
    for (size_t budget : {SpillBudget, size_t(9000), size_t(100)})
      for (size_t count : {0, 1, 13, 26, 5000}) {
        sortNumbers(budget, count);
        sortRecords(budget, count);
        storeItems(budget, count);
      }
  } catch (const TempFileError &failed) {
    puts(failed.what());
    return 1;
  }
}
