# The versions of Clang that the plugin builds for, newest first.

set(TASKTRAIL_CLANG_VERSIONS 22 21 20 19)
set(TASKTRAIL_CLANG_RANGE "19 to 22")
