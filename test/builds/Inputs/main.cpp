// The main job in small: a registration, and a job whose work crosses a thread
// and a pool. However it is built, verify.sh must find this same log.

#include "Inputs/pool.h"

// CHECK: udf upper {{.*}}main.cpp:[[@LINE+1]] in REGISTER_UDF
REGISTER_UDF(upper);

int main() {
  app::Pool Pool(1);
  app::request("q1", [&] {
    // CHECK-NEXT: note thread {{.*}}main.cpp:[[@LINE+1]] in main{{.*}} q1
    std::thread([] { app::note("thread"); }).join();
    Pool.submit("scan", [] {
      // CHECK-NEXT: note pool {{.*}}main.cpp:[[@LINE+1]] in main{{.*}} q1
      app::note("pool");
      // CHECK: expr filter {{.*}} q1 {{.*}}main.cpp:[[@LINE+1]]
      app::compile("filter", 100);
    });
  });
}
