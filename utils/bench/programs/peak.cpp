// peak PROGRAM...: the peak resident memory of a program, whose output is
// thrown away.

#include <cstdio>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int, char **Arguments) {
  if (!fork()) {
    if (std::freopen("/dev/null", "w", stdout))
      execv(Arguments[1], Arguments + 1);
    _exit(127);
  }
  int Status = 0;
  rusage Used = {};
  if (wait3(&Status, 0, &Used) < 0 || Status)
    return 1;
  std::printf("peak_kb %ld\n", Used.ru_maxrss);
}
