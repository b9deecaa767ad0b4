// many JOBS TASKS: each job spawns that many tasks on a pool.

#include "Inputs/pool.h"

int main(int, char **Words) {
  app::Pool Workers(3);
  for (int Job = 0, Tasks = atoi(Words[2]); Job != atoi(Words[1]); ++Job)
    app::request("q" + std::to_string(Job), [&] {
      app::addFunction("f" + std::to_string(Job));
      for (int Task = 0; Task != Tasks; ++Task)
        Workers.submit("scan", [] {});
    });
}
