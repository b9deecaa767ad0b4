// A process that writes a title over its arguments keeps its log and its name.
// RUN: %build %s -o %t && %record %t room-for-a-title-of-some-length
// RUN: ls %t.log | grep -cE '^title.cpp.tmp.[0-9]+.ttlog$' | grep -x 2
// RUN: %rows jobs %t.log name | xargs | grep -x 'parent child'

#include "Inputs/engine.h"
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

int main(int, char **Words) {
  app::request("parent", [] {});
  if (fork())
    return wait(nullptr) < 0;
  std::strncpy(Words[0], "worker: /srv/data",
               Words[1] + std::strlen(Words[1]) - Words[0]);
  app::request("child", [] {});
}
