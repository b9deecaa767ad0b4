// Lets the workers of a program that starts as root write their logs after they
// have become another user, and lets no other user in. See log_folder.h.

#ifndef TASKTRAIL_CLI_DROPFOLDER_H
#define TASKTRAIL_CLI_DROPFOLDER_H

#include <string>

namespace tasktrail {

class DropFolder {
public:
  /// For root, makes it in the folder of logs and passes it to the programs
  /// that are started from now on. If that fails, workers report their lost
  /// logs.
  explicit DropFolder(std::string Logs);

  /// Moves its logs beside the others and removes it, unless a daemon or
  /// another rank may still write there. Readers look in it too.
  void collect();

private:
  std::string Logs, Outer;
  int Inherited = -1;
};

} // namespace tasktrail

#endif
