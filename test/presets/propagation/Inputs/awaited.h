// An asynchronous operation of the user's own, for any completion token.

#ifndef TASKTRAIL_TEST_AWAITED_H
#define TASKTRAIL_TEST_AWAITED_H

#include "net.h"

template <class Token>
auto detour(net::io_context &Loop, std::string Job, Token &&Done) {
  return net::async_initiate<Token, void()>(
      [&Loop, Job](auto Handler) {
        note(Job + ":initiation");
        net::post(Loop, [Job, Handler = std::move(Handler)]() mutable {
          note(Job + ":posted");
          std::move(Handler)();
        });
      },
      Done);
}

#endif
