// An asynchronous operation of the user's own, for any completion token.

#ifndef TASKTRAIL_TEST_AWAITED_H
#define TASKTRAIL_TEST_AWAITED_H

#include "Inputs/engine.h"
#include <utility>

#ifdef BOOST
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
namespace net = boost::asio;
#else
#include <asio/detached.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
namespace net = asio;
#endif

using app::note;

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
