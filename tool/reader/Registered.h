// Lets a file add a command, a parser or a format without editing a list.

#ifndef TASKTRAIL_READER_REGISTERED_H
#define TASKTRAIL_READER_REGISTERED_H

#include <algorithm>
#include <utility>
#include <vector>

namespace tasktrail {

/// A static object of this type adds its entry, which has a `Name`.
template <class Entry> class Registered {
public:
  explicit Registered(Entry Added) {
    std::vector<Entry> &All = entries();
    auto After = std::find_if(All.begin(), All.end(), [&](const Entry &Other) {
      return Added.Name < Other.Name;
    });
    All.insert(After, std::move(Added));
  }

  /// By name, so that the order of linking does not matter.
  static const std::vector<Entry> &all() { return entries(); }

private:
  static std::vector<Entry> &entries() {
    static std::vector<Entry> All;
    return All;
  }
};

} // namespace tasktrail

#endif
