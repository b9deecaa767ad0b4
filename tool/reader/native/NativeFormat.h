// What a native log's header says of its process.

#ifndef TASKTRAIL_READER_NATIVE_NATIVEFORMAT_H
#define TASKTRAIL_READER_NATIVE_NATIVEFORMAT_H

#include "reader/native/ChunkFile.h"

namespace tasktrail::native {

records::Process describeProcess(const ChunkFile &File, std::string_view Path);

} // namespace tasktrail::native

#endif
