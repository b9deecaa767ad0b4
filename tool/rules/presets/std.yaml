# The C++ standard library's threads, and its ways to construct in place.
spawns:
  - call: [std::thread::thread, std::jthread::jthread]
    callable: $0
    copies: true
    thread: true
  # The callable comes first, or after a launch policy.
  - call: std::async
    callable: $0
    copies: true
    thread: true
  - call: std::async
    callable: $1
    copies: true
    thread: true

factories:
  - std::make_unique
  - std::make_shared
  - std::make_optional
  - std::optional::emplace
  - std::*::emplace_back
  - std::*::emplace_front
