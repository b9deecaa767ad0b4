// A thread that is constructed in place is a task, whatever arguments come ahead
// of its callable.
// REQUIRES: libc++
// RUN: %build %strict %s -o %t && %t && %record %t && %trails
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES
// RUN: %build %strict %libcxx %s -o %t && %record %t && %trails

#include "Inputs/engine.h"
#include <forward_list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <thread>
#include <unordered_map>
#include <variant>
using std::thread;

static void say(const char *Text) { app::note(Text); }
static auto saying(const char *Text) {
  return [Text] { say(Text); };
}

static void containers() {
  std::map<int, thread> Map;
  // SITES-DAG: std::thread::thread {{.*}}:[[#@LINE+2]]
  // CHECK-DAG: emplace: q > [[#@LINE+1]]
  Map.emplace(1, saying("emplace"));
  // CHECK-DAG: emplace_hint: q > [[#@LINE+1]]
  Map.emplace_hint(Map.end(), 2, saying("emplace_hint"));
  // CHECK-DAG: try_emplace: q > [[#@LINE+1]]
  Map.try_emplace(Map.end(), 3, say, "try_emplace");
  // CHECK-DAG: moved: q > [[#@LINE+1]]
  Map.emplace(4, thread(say, "moved"));
  // SITES-DAG: :[[#@LINE+1]] {{.*}}not a callable
  Map.emplace(std::piecewise_construct, std::tuple(5), std::tuple(say, "-"));
  for (auto &Each : Map)
    Each.second.join();

  // The key is no work, though it can be called.
  std::unordered_map<void (*)(const char *), thread> Hashed;
  // CHECK-DAG: hashed: q > [[#@LINE+1]]
  Hashed.try_emplace(say, say, "hashed").first->second.join();
  std::vector<std::pair<int, thread>> Pairs;
  // CHECK-DAG: pair: q > [[#@LINE+1]]
  Pairs.emplace(Pairs.end(), 1, saying("pair"))->second.join();
  std::forward_list<thread> List;
  // CHECK-DAG: after: q > [[#@LINE+1]]
  List.emplace_after(List.before_begin(), say, "after")->join();
  // CHECK-DAG: queue: q > [[#@LINE+1]]
  std::queue<thread>().emplace(say, "queue").join();
}

static void singles() {
  // CHECK-DAG: in_place: q > [[#@LINE+1]]
  std::optional<thread>(std::in_place, say, "in_place")->join();
  // CHECK-DAG: converted: q > [[#@LINE+1]]
  std::optional<thread>(saying("converted"))->join();
  // CHECK-DAG: by type: q > [[#@LINE+1]]
  std::variant<int, thread> Either(std::in_place_type<thread>, say, "by type");
  std::get<1>(Either).join();
  // CHECK-DAG: by index: q > [[#@LINE+1]]
  Either.emplace<1>(say, "by index").join();
  std::allocator<thread> Memory;
  // CHECK-DAG: shared: q > [[#@LINE+1]]
  auto Shared = std::allocate_shared<thread>(Memory, say, "shared");
  Shared->join();
  // CHECK-DAG: construct_at: q > [[#@LINE+1]]
  std::construct_at(Shared.get(), say, "construct_at")->join();
}

int main() { app::request("q", containers), app::request("q", singles); }
