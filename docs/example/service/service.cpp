// A small service on Asio's coroutines, with a client of its own. It listens on
// the loopback address only. A request is a line, as in "r1 /price".
//
// One request is slow, and one is never answered. docs/latency.md finds both.

// Older versions of Asio need <utility>, and do not know that Clang has
// coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include <utility>

#include <asio.hpp>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <thread>

using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using namespace std::chrono_literals;

struct Request {
  std::string Id, Route;
};

class Service {
public:
  explicit Service(asio::io_context &Loop)
      : Loop(Loop), Door(Loop, {asio::ip::address_v4::loopback(), 0}) {}

  tcp::endpoint address() const { return Door.local_endpoint(); }

  awaitable<void> listen() {
    for (;;) {
      tcp::socket Client = co_await Door.async_accept(use_awaitable);
      asio::co_spawn(Loop, serve(std::move(Client)), asio::detached);
    }
  }

private:
  awaitable<void> serve(tcp::socket Client) {
    std::string Line;
    co_await asio::async_read_until(Client, asio::dynamic_buffer(Line, 256),
                                    '\n', use_awaitable);
    Request Asked;
    std::istringstream(Line) >> Asked.Id >> Asked.Route;
    co_await handle(Asked, Client);
  }

  awaitable<void> handle(Request Asked, tcp::socket &Client) {
    if (Asked.Route == "/price")
      co_await fetchRates();
    else if (Asked.Route == "/order")
      co_await reserveStock();
    co_await asio::async_write(Client, asio::buffer("ok\n", 3), use_awaitable);
  }

  /// The timer stands for another service. Every fifth answer is stale, and the
  /// retry holds up the whole loop as it backs off.
  awaitable<void> fetchRates() {
    asio::steady_timer Answer(Loop, 10ms);
    co_await Answer.async_wait(use_awaitable);
    if (++Fetches % 5 != 0)
      co_return;
    std::this_thread::sleep_for(100ms);
    Answer.expires_after(30ms);
    co_await Answer.async_wait(use_awaitable);
  }

  /// Waits for a delivery that never comes.
  awaitable<void> reserveStock() {
    asio::steady_timer Delivery(Loop, 24h);
    co_await Delivery.async_wait(use_awaitable);
  }

  asio::io_context &Loop;
  tcp::acceptor Door;
  int Fetches = 0;
};

int main() {
  asio::io_context Loop;
  Service Shop(Loop);
  asio::co_spawn(Loop, Shop.listen(), asio::detached);
  std::thread Server([&] { Loop.run(); });

  for (int Number = 1; Number <= 17; ++Number) {
    const char *Route = Number == 17 ? "/order"
                        : Number % 2 ? "/price"
                                     : "/health";
    tcp::iostream Connection(Shop.address());
    Connection.expires_after(1500ms);
    Connection << 'r' << Number << ' ' << Route << '\n' << std::flush;
    if (std::string Reply; !std::getline(Connection, Reply))
      std::cout << 'r' << Number << " got no answer\n" << std::flush;
  }
  // Returning would destroy the loop, and with it the stuck request.
  std::exit(0);
}
