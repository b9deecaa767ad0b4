// Each line of input is a job, unless it is one of a few commands. The answer
// is the id of the process that dealt with it.

#include "Inputs/engine.h"
#include <iostream>
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

REGISTER_UDF(early);

static void serve() {
  std::cout << getpid() << std::endl;
  for (std::string Line; std::getline(std::cin, Line) && Line != "return";) {
    if (Line == "nest")
      app::request("outer", serve);
    else if (Line == "enable")
      tasktrail::enable();
    else if (Line == "fork" && fork())
      wait(nullptr);
    else if (Line != "fork")
      app::request(Line, [&] {
        app::note(Line);
        app::compile(Line, Line == "slow" ? 30000 : 0);
      });
    std::cout << getpid() << std::endl;
  }
}

int main() { serve(); }
