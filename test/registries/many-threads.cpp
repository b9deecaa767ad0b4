// Adds from many threads at once lose nothing, and each keeps its own job.
// RUN: %build -O1 %s -o %t && %record %t
// RUN: %rows registry %t.log 'len(rows), len({row.key for row in rows}), \
// RUN:   all(row.key.startswith(row.job + ":") for row in rows)' | FileCheck %s
// CHECK: 16000 16000 True

#include "Inputs/engine.h"
#include <thread>
#include <vector>

static void fill(const std::string &Job) {
  app::request(Job, [&] {
    for (int Key = 0; Key != 2000; ++Key)
      app::addFunction(Job + ":" + std::to_string(Key));
  });
}

int main() {
  std::vector<std::jthread> Threads;
  for (int Job = 0; Job != 8; ++Job)
    Threads.emplace_back(fill, std::to_string(Job));
}
