// What a folder of logs may hold besides logs.

#ifndef TASKTRAIL_LOG_FOLDER_H
#define TASKTRAIL_LOG_FOLDER_H

#include "typed_text.h"
#include <string_view>

namespace tasktrail {

/// Where a process writes its log once it has become another user. Anyone may
/// add a file to the inner folder, but only the owner may pass the outer one,
/// so it is reached through a descriptor that the program inherits from `run`.
constexpr char DropFolderPath[] = ".other-users/drop";
/// That descriptor and the folder's inode, as "DESCRIPTOR:INODE".
constexpr char DropFolderVariable[] = "TASKTRAIL_DROP_FOLDER";

/// A process that cannot write its log leaves an empty file, which takes no
/// space, with this and the errno in place of the log's extension.
constexpr char LostLogExtension[] = ".lost-";

/// The errno in such a file's name, or 0 for any other name.
inline int errorOfLostLog(std::string_view Name) {
  size_t Mark = Name.rfind(LostLogExtension);
  uint64_t Error = 0;
  return Mark != std::string_view::npos &&
                 typed::parseNumber(
                     Name.substr(Mark + sizeof(LostLogExtension) - 1), Error) &&
                 Error < 4096
             ? static_cast<int>(Error)
             : 0;
}

} // namespace tasktrail

#endif
