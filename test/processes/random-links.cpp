// In a seeded tree of forks, nested jobs and linked calls, each job is given
// exactly the compiles that were made for it.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/links.yaml %s -o %t
// RUN: %record %t | sort | uniq -c | awk '{print $2, $1}' > %t.expected
// RUN: test $(wc -l < %t.expected) -gt 10
// RUN: %rows jobs %t.log '(name, compile_count) if compile_count else None' \
// RUN:   | sort | diff - %t.expected
// RUN: %rows compiles %t.log '"\n".join(f"{job} {count}" for job, count in \
// RUN:   Counter(row.job for row in rows).items())' | sort | diff - %t.expected
// RUN: %rows compiles %t.log 'label if label != job else None' | count 0
// RUN: tasktrail stuck %t.log --older-than=0s --strict

#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

/// Whose work this is, and the link by which it can be reached.
struct Owner {
  std::string Job;
  int Link;
};

static void work(const Owner &For, int Depth, unsigned Seed);

void compile(const std::string &Job) { dprintf(1, "%s\n", Job.c_str()); }
void query(const Owner &Own, int Depth, unsigned Seed) {
  work(Own, Depth, Seed);
}
void serve(int /*Asker*/, const Owner &Own, int Depth, unsigned Seed) {
  work(Own, Depth, Seed);
}

static void work(const Owner &For, int Depth, unsigned Seed) {
  std::mt19937 Random(Seed);
  for (int Step = 0; Step != 3; ++Step) {
    unsigned Next = Random();
    // A link is used again by each job at one depth.
    switch (Depth ? Random() % 4 : 0) {
    case 0:
      compile(For.Job);
      break;
    case 1:
      query({"q" + std::to_string(Next), Depth}, Depth - 1, Next);
      break;
    case 2:
      serve(For.Link, {For.Job, Depth}, Depth - 1, Next);
      break;
    default:
      if (!fork()) {
        work(For, Depth - 1, Next);
        std::exit(0);
      }
      wait(nullptr);
    }
  }
}

int main() {
  for (unsigned Seed = 1; Seed != 5; ++Seed)
    query({"top" + std::to_string(Seed), 100}, 4, Seed);
}
