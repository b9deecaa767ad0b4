// The terminal as a full screen, for as long as the object lasts.

#ifndef TASKTRAIL_CLI_SCREEN_H
#define TASKTRAIL_CLI_SCREEN_H

#include <chrono>
#include <string>
#include <vector>

namespace tasktrail {

/// There can be only one at a time.
class Screen {
public:
  Screen();
  Screen(const Screen &) = delete;
  ~Screen();

  size_t height() const;
  /// Lines are cut to fit. They may hold no escape but for bold text.
  void draw(const std::vector<std::string> &Lines) const;

  enum class Event : uint8_t { None, Redraw, Quit };
  /// Waits for a key, a change of size or a signal to stop.
  Event wait(std::chrono::milliseconds AtMost);

private:
  bool HasKeys;
};

} // namespace tasktrail

#endif
