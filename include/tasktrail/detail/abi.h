// The hooks that instrumented code calls, and the runtime defines.
//
// Generated code tests __tasktrail_on before each hook that opens something,
// and calls a closing hook only with a mark that is not 0. No hook throws,
// changes errno or is a cancellation point. This file includes no system
// header, so that an adapter can use it from inside any library's header.

#ifndef TASKTRAIL_ABI_H
#define TASKTRAIL_ABI_H

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

/// Names a task. It owns nothing, so it may be copied, entered many times or
/// dropped. Only the runtime knows the layout; all zeros is "no task".
struct tasktrail_token {
  __UINT64_TYPE__ words[2];
};

/// What a coroutine keeps in its frame for the runtime. It starts as zeros.
struct tasktrail_coroutine {
  /// The task that was current when it last suspended.
  tasktrail_token task;
  __UINT64_TYPE__ words[3];
};

/// The writable half of a site.
struct tasktrail_site {
  /// From this struct's first byte to its SiteRecord.
  __INT32_TYPE__ record;
  /// The runtime's number for the site; 0 until its first use.
  __UINT32_TYPE__ id;
};

/// Names an open scope of this thread, for __tasktrail_leave. 0 is none.
typedef __UINT32_TYPE__ tasktrail_mark;

/// Names the values given since a __tasktrail_values_begin. 0 is none.
typedef __UINT32_TYPE__ tasktrail_values;

/// A C callback and the pointer that it is to be called with.
struct tasktrail_callback {
  void *function;
  void *data;
};

/// What a value is for.
enum tasktrail_role : unsigned {
  /// Part of the key, name, stage or label. Parts are joined with ".".
  tasktrail_role_part = 0,
  /// One more key, registered at the same site.
  tasktrail_role_alias = 1,
  /// Tells this registry from others of the same name.
  tasktrail_role_instance = 2,
  /// Part of a job's group.
  tasktrail_role_group = 3,
  /// The traceparent header that a job came with.
  tasktrail_role_trace_parent = 4,
  /// Part of what other processes know a job by.
  tasktrail_role_link = 8,
  /// Part of the link of the job that this one works for.
  tasktrail_role_part_of = 9,
  /// Comes before each key of an add that has any number of them, and after the
  /// last. Its text is ignored.
  tasktrail_role_entry = 16,
};

/// For __tasktrail_job_step: a step that can go on with a job, but begins none.
enum : unsigned { tasktrail_last_step = ~0U };

#pragma GCC visibility push(default)
extern "C" {

/// Starts at 1, so that the first hook reads the options. That hook clears it
/// if nothing is being recorded, and only tasktrail::enable() sets it again.
extern unsigned char __tasktrail_on;

#define TASKTRAIL_HOOK(Result, Name, Parameters)                               \
  Result __tasktrail_##Name Parameters noexcept;
#include "entry_points.h"
}
#pragma GCC visibility pop

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
