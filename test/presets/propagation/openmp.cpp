// An OpenMP parallel region is one task on all its threads, and each OpenMP
// task is another.
// REQUIRES: openmp
// RUN: %build %strict %openmp %s -o %t && %t && %record %t && %trails
// RUN: %build %strict %openmp -O2 -g %s -o %t && %record %t && %trails

#include "Inputs/engine.h"
#include <cassert>
using app::note;

static void regions(bool Never) {
  int Sum = 0;
  // CHECK-DAG: for: a > [[#@LINE+1]] | b > [[#@LINE+1]]
#pragma omp parallel for num_threads(3) reduction(+ : Sum)
  for (int I = 0; I < 10; ++I)
    note("for"), Sum += I;
  assert(Sum == 45);

  // A region that is not forked is just a part of its task.
  // CHECK-DAG: serial: a | b
#pragma omp parallel if (Never)
  note("serial");

  std::string Private = "task";
#pragma omp parallel num_threads(3)
#pragma omp single
  {
    // CHECK-DAG: task: a > [[#REGION:@LINE-3]] > [[#@LINE+1]] | b > {{.*}}
#pragma omp task firstprivate(Private)
    note(Private);
    // CHECK-DAG: undeferred: a > [[#REGION]] > [[#@LINE+1]] | b > {{.*}}
#pragma omp task if (Never)
    note("undeferred");
    // CHECK-DAG: untied: a > [[#REGION]] > [[#@LINE+1]] | b > {{.*}}
#pragma omp task untied
    {
#pragma omp taskyield
      note("untied");
    }
    // CHECK-DAG: taskloop: a > [[#REGION]] > [[#@LINE+1]] | b > {{.*}}
#pragma omp taskloop grainsize(2) firstprivate(Private)
    for (int I = 0; I < 10; ++I)
      note(Private + "loop");
  }

  // CHECK-DAG: teams: a > [[#@LINE+1]] | b > [[#@LINE+1]]
#pragma omp teams num_teams(2)
  note("teams");
}

int main() {
  for (const char *Job : {"a", "b"})
    app::request(Job, [] { regions(false); });
}
