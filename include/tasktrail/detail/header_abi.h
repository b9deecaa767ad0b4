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

void __tasktrail_enable() noexcept;
void __tasktrail_disable() noexcept;
void __tasktrail_start() noexcept;
uint64_t __tasktrail_losses() noexcept;

void __tasktrail_open_job(tasktrail_scope *, tasktrail_text Name,
                          const tasktrail_place *) noexcept;
void __tasktrail_open_stage(tasktrail_scope *, tasktrail_text Name) noexcept;
void __tasktrail_open_compile(tasktrail_scope *, tasktrail_text Engine,
                              tasktrail_text Label,
                              const tasktrail_place *) noexcept;
void __tasktrail_close(const tasktrail_scope *) noexcept;

uint64_t __tasktrail_current_job() noexcept;
/// Returns false, and leaves the figures alone, if the job has none in memory.
bool __tasktrail_read_job(uint64_t Job, bool OwnOnly,
                          tasktrail_compile_figures *) noexcept;
void __tasktrail_read_process(bool OutsideJobsOnly,
                              tasktrail_compile_figures *) noexcept;

void __tasktrail_count(tasktrail_text Counter, int64_t Amount) noexcept;
int64_t __tasktrail_read_counter(uint64_t Job, tasktrail_text Counter) noexcept;

void __tasktrail_event(tasktrail_text Kind, tasktrail_text Data) noexcept;
void __tasktrail_artifact(tasktrail_text Name, tasktrail_text Payload) noexcept;

/// Stores up to Capacity registrations, newest first, and counts them all.
size_t __tasktrail_where(tasktrail_text Registry, tasktrail_text Key,
                         tasktrail_registration *, size_t Capacity) noexcept;
}
#pragma GCC visibility pop

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
