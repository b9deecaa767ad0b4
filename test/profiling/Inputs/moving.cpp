// A chosen coroutine that changes thread, among and around tasks that are not.

#include "Inputs/hop.h"
#include "spin.h"
#include <csignal>
#include <latch>

#define DEFINE_WORK(Name)                                                      \
  [[gnu::noinline]] static void Name() {                                       \
    spin(60);                                                                  \
    asm volatile("" : : "r"(#Name));                                           \
  }
DEFINE_WORK(beforeHop)
DEFINE_WORK(afterHop)
DEFINE_WORK(notChosen)

static app::Detached chosen(app::Pool &Next, std::latch &Done) {
  beforeHop();
  app::runNow("nested", [] { notChosen(); });
  co_await app::Hop(Next);
  afterHop();
  Done.count_down();
}

int main() {
  // Workers inherit this mask, as in many servers.
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, nullptr);
  std::latch Done(1);
  app::Pool First(1), Second(1);
  First.submit("chosen", [&] { chosen(Second, Done); });
  First.submit("later", [] { notChosen(); });
  Done.wait();
}
