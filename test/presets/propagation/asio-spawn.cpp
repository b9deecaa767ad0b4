// What asio::spawn starts is a task, which keeps its job as it takes turns.
// Debian's Boost runs it on Boost.Coroutine, and the newest on Boost.Context.
// REQUIRES: boost-coroutine, new-asio
// DEFINE: %{check} = %record %t && %notes 12 && tasktrail summary --strict %t.log
// RUN: %build -w -DBOOST %s -o %t -lboost_coroutine -lboost_context && %{check}
// RUN: %build -w -DBOOST %new_asio %s -o %t %new_context && %{check}

#include "Inputs/awaited.h"
#include <boost/asio/spawn.hpp>

int main() {
  net::io_context Loop;
  for (std::string Job : {"a", "b"})
    app::request(Job, [&] {
      auto Body = [&Loop, Job](net::yield_context Yield) {
        note(Job + ":started");
        detour(Loop, Job, Yield);
        app::request(Job + "2", [&] {
          net::post(Loop, Yield);
          note(Job + "2:resumed");
        });
        note(Job + ":ending");
      };
#if BOOST_VERSION >= 108000
      net::spawn(Loop, Body, net::detached);
#else
      net::spawn(Loop, Body);
#endif
      note(Job + ":spawned");
    });
  Loop.run();
}
