// A run that is too large for one file: 2,000 jobs of 100 tasks, and 60,001 keys
// of which 501 only contain the duplicate "sum".

#include "Inputs/engine.h"

int main() {
  for (int Key = 0; Key != 60000; ++Key)
    app::addFunction((Key < 501 ? "checksum" : "f") + std::to_string(Key));
  app::addFunction("sum");
  app::addFunction("sum");
  for (int Job = 0; Job != 2000; ++Job)
    app::request("q" + std::to_string(Job), [&] {
      for (int Task = 0; Task != 99; ++Task)
        app::runNow("step", [&] {
          if (Job == 1234 && Task == 7)
            app::compile("rare", 1);
        });
    });
}
