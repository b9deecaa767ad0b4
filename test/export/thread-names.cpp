// Threads have their names in Perfetto, whether they end or outlive main.
// RUN: %build %s -o %t && %record %t
// RUN: tasktrail export %t.log --to=perfetto | FileCheck %s
// CHECK-DAG: "name":"thread_name",{{.*}}"args":{"name":"thread-names.cpp.tmp"}
// CHECK-DAG: "name":"thread_name",{{.*}}"args":{"name":"brief"}
// CHECK-DAG: "name":"thread_name",{{.*}}"args":{"name":"lasting"}

#include <future>
#include <pthread.h>
#include <thread>
#include <unistd.h>

int main() {
  std::thread([] { pthread_setname_np(pthread_self(), "brief"); }).join();
  std::promise<void> Started;
  std::thread Lasting([&] {
    Started.set_value();
    pause();
  });
  Started.get_future().wait();
  pthread_setname_np(Lasting.native_handle(), "lasting");
  Lasting.detach();
}
