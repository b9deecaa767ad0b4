// The runtime's entry points behind tasktrail.h. Use that header instead.

#ifndef TASKTRAIL_HEADER_ABI_H
#define TASKTRAIL_HEADER_ABI_H

#include "abi.h"
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

/// With null data, a null text.
struct tasktrail_text {
  const char *data;
  size_t size;
};

struct tasktrail_place {
  const char *file;
  const char *function;
  unsigned line;
};

struct tasktrail_job_options {
  /// Of this struct, as the caller knows it. It may grow at its end.
  size_t size;
  tasktrail_text group;
  tasktrail_text trace_parent;
};

/// An open Job, Stage or CompileScope. It starts as all zeros.
struct tasktrail_scope {
  /// 0 if nothing was opened.
  uint64_t serial;
  uint64_t job;
  void *lane;
  tasktrail_token inside;
  tasktrail_token outside;
};

struct tasktrail_compile_figures {
  uint64_t compile_ns;
  uint64_t count;
  uint64_t recompile_ns;
  uint64_t wait_ns;
};

enum tasktrail_key_state : unsigned char {
  tasktrail_key_active,
  tasktrail_key_shadowed,
  tasktrail_key_removed,
};

/// The texts last as long as the process.
struct tasktrail_registration {
  const char *file;
  const char *function;
  const char *macro;
  const char *object;
  unsigned line;
  unsigned column;
  tasktrail_key_state state;
};

#pragma GCC visibility push(default)
extern "C" {

#define TASKTRAIL_FUNCTION(Result, Name, Parameters)                           \
  Result __tasktrail_##Name Parameters noexcept;
#include "entry_points.h"
}
#pragma GCC visibility pop

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
