// A C library that keeps callbacks and calls them later.

#include <vector>

struct Pending {
  long (*Function)(int, void *);
  void *Data;
};
inline std::vector<Pending> Queue;

[[gnu::noinline]] inline void defer(long (*Function)(int, void *), void *Data) {
  Queue.push_back({Function, Data});
}

[[gnu::noinline]] inline void deferOpaque(long (*Function)(int, void *),
                                          void *Data) {
  Queue.push_back({Function, Data});
}
