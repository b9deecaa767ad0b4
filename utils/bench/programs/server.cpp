// server callbacks|coroutines COUNT: a Beast server on loopback answers that
// many requests, each a job, from a client on another thread. The cost is the
// server thread's.

// Boost 1.74 does not know that Clang has coroutines with libstdc++.
#define BOOST_ASIO_HAS_CO_AWAIT 1
#define BOOST_ASIO_HAS_STD_COROUTINE 1

#include "measure.h"
#include <utility>

#include <boost/asio.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <thread>

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;

namespace bench {
asio::awaitable<void> answer(tcp::socket &Socket, std::string Target) {
  http::response<http::string_body> Response(http::status::ok, 11, Target);
  Response.prepare_payload();
  co_await http::async_write(Socket, Response, asio::use_awaitable);
}

struct Session {
  tcp::socket Socket;
  long Left;
  boost::beast::flat_buffer Buffer;
  http::request<http::empty_body> Request;
  http::response<http::string_body> Response;

  void read() {
    Request = {};
    if (Left--)
      http::async_read(Socket, Buffer, Request,
                       [this](boost::system::error_code, size_t) {
                         answer(std::string(Request.target()));
                       });
  }
  void answer(const std::string &Target) {
    Response = {http::status::ok, 11, Target};
    Response.prepare_payload();
    http::async_write(Socket, Response,
                      [this](boost::system::error_code, size_t) { read(); });
  }
};
} // namespace bench

static asio::awaitable<void> serve(tcp::socket Socket, long Count) {
  boost::beast::flat_buffer Buffer;
  for (; Count; --Count) {
    http::request<http::empty_body> Request;
    co_await http::async_read(Socket, Buffer, Request, asio::use_awaitable);
    co_await bench::answer(Socket, std::string(Request.target()));
  }
}

int main(int, char **Arguments) {
  long Count = std::atol(Arguments[2]);
  asio::io_context Context(1);
  tcp::acceptor Acceptor(Context, {asio::ip::address_v4::loopback(), 0});
  tcp::socket Client(Context);
  Client.connect(Acceptor.local_endpoint());
  bench::Session Served{Acceptor.accept(), Count};
  if (std::string_view(Arguments[1]) == "callbacks")
    Served.read();
  else
    asio::co_spawn(Context, serve(std::move(Served.Socket), Count),
                   asio::detached);

  std::jthread Asking([Count, File = Client.native_handle()] {
    constexpr std::string_view Request = "GET /item HTTP/1.1\r\n\r\n";
    char Reply[256];
    for (long Left = Count; Left; --Left)
      if (write(File, Request.data(), Request.size()) < 0 ||
          read(File, Reply, sizeof(Reply)) <= 0)
        std::abort();
  });
  double Start = bench::nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  Context.run();
  bench::report((bench::nanoseconds(CLOCK_THREAD_CPUTIME_ID) - Start) / Count);
}
