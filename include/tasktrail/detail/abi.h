// The hooks that instrumented code calls, and the runtime defines.
//
// Generated code tests __tasktrail_on before each hook that opens something,
// and calls a closing hook only with a mark that is not 0. No hook throws,
// changes errno or is a cancellation point. This file includes nothing, so that
// an adapter can use it from inside any library's header.

#ifndef TASKTRAIL_ABI_H
#define TASKTRAIL_ABI_H

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

/// Names a task. It owns nothing, so it may be copied, entered many times or
/// dropped. Only the runtime knows the layout; all zeros is "no task".
struct tasktrail_token {
  __UINT64_TYPE__ words[2];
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

/// What a value is for.
enum tasktrail_role : unsigned {
  /// Part of the key, name, stage or label. Parts are joined with ".".
  tasktrail_role_part = 0,
  /// One more key, registered at the same site.
  tasktrail_role_alias = 1,
  /// Tells this registry from others of the same name.
  tasktrail_role_instance = 2,
};

#pragma GCC visibility push(default)
extern "C" {

/// Starts at 1, so that the first hook reads the options. That hook clears it
/// if nothing is being recorded, and only tasktrail::enable() sets it again.
extern unsigned char __tasktrail_on;

/// On entry to main. Does not return in a dry run.
void __tasktrail_main() noexcept;

// Values. A rule's values are copied into a per-thread buffer, then consumed
// by the one hook that is given the handle. Computing a value may run other
// hooks, so lists nest. When begin returns 0, no value is computed and the
// consuming hook is not called. A consumer also accepts 0, for no values.

tasktrail_values __tasktrail_values_begin() noexcept;
void __tasktrail_value_text(tasktrail_role, const char *Text,
                            __SIZE_TYPE__ Size) noexcept;
/// Text that ends at a NUL or after Limit bytes, where Limit is not negative.
/// A null Text is a null value, which differs from an empty one.
void __tasktrail_value_cstr(tasktrail_role, const char *Text,
                            long long Limit) noexcept;
void __tasktrail_value_int(tasktrail_role, long long) noexcept;
void __tasktrail_value_uint(tasktrail_role, unsigned long long) noexcept;

/// Ends the scope, and any that were left open inside it, as by longjmp.
void __tasktrail_leave(tasktrail_mark) noexcept;

// Registries. The first caller frame is taken from the hook's return address.

/// Before the add. Opens a scope only for a SiteScoped site. Inside that scope
/// an add to the same registry is the same add if it has the same key, or if it
/// is the first and its site is SiteForwarding. Other SiteForwarding adds are
/// recorded at the outer site.
tasktrail_mark __tasktrail_add(tasktrail_site *, tasktrail_values) noexcept;
void __tasktrail_remove(tasktrail_site *, tasktrail_values) noexcept;
/// From here on, the instance is a registry with no past.
void __tasktrail_reset(tasktrail_site *, tasktrail_values) noexcept;
/// Until the scope ends, adds, removes or spawns of the same rule that this
/// task makes are recorded at this site. The outermost such scope wins, and
/// passes on its SiteWorker flag.
tasktrail_mark __tasktrail_through(tasktrail_site *) noexcept;

// Tasks.

/// Makes a task below the current one. The values are its stage.
tasktrail_token __tasktrail_spawn(tasktrail_site *, tasktrail_values) noexcept;
/// Starts one call of the task's callable. With no task, the time until the
/// scope ends is unattributed.
tasktrail_mark __tasktrail_enter(tasktrail_token) noexcept;
/// Starts a slice of a task that is not a call of its callable.
tasktrail_mark __tasktrail_resume(tasktrail_token) noexcept;
tasktrail_token __tasktrail_current() noexcept;
/// Spawns and enters a job. The values are its name.
tasktrail_mark __tasktrail_job(tasktrail_site *, tasktrail_values) noexcept;

/// Spawns a task that is known by an address, in a table of bounded size.
void __tasktrail_spawn_object(tasktrail_site *, tasktrail_values,
                              const void *Object) noexcept;
/// Enters the object's latest task. Opens nothing if it has none.
tasktrail_mark __tasktrail_enter_object(const void *Object) noexcept;
/// The object's latest task, or no task.
tasktrail_token __tasktrail_object_task(const void *Object) noexcept;
void __tasktrail_forget_object(const void *Object) noexcept;

struct tasktrail_callback {
  void *function;
  void *data;
};
/// Spawns a task for a C callback, and returns what to pass in its place. The
/// callback has at most five integer or pointer parameters, of which number
/// DataIndex receives Data, and returns nothing, an integer or a pointer. The
/// result may be called any number of times, or never, and owns nothing.
tasktrail_callback __tasktrail_spawn_callback(tasktrail_site *,
                                              tasktrail_values, void *Function,
                                              void *Data,
                                              unsigned DataIndex) noexcept;

// Coroutines. The frame keeps a token, which is refreshed from
// __tasktrail_current before each suspension.

/// The body starts, as part of the slice that called it.
void __tasktrail_coro_begin() noexcept;
void __tasktrail_coro_resume(tasktrail_token) noexcept;
/// Like resume, but starts no slice if the task is already the current one.
void __tasktrail_coro_destroy(tasktrail_token) noexcept;
/// Undoes the latest of the three above, with any scope of the public header
/// that was opened since. Harmless if recording began after that hook.
void __tasktrail_coro_leave() noexcept;
/// The body of a SiteCoroutine job is over: closes the current job.
void __tasktrail_coro_end_job() noexcept;

// Fibers. The scopes open on a stack are put away while another stack runs.

/// How many bytes __tasktrail_switch_out needs, aligned to 16; 0 to skip it.
__SIZE_TYPE__ __tasktrail_switch_size() noexcept;
/// Saves and ends this thread's scopes. If Target has an object task that has
/// not run yet, then enters it, for the fiber that is about to start.
void __tasktrail_switch_out(void *Saved, const void *Target) noexcept;
/// Ends whatever the last stack left open, and reopens the saved scopes, with
/// their marks. The thread may be another one.
void __tasktrail_switch_in(const void *Saved) noexcept;

// Compiles. The engine is the site's rule.

/// The values are the label. Opens nothing inside another compile of the task.
tasktrail_mark __tasktrail_compile(tasktrail_site *, tasktrail_values) noexcept;
/// Time in this scope that the thread spends blocked, while another thread is
/// compiling with the same engine, is the task's compile wait.
tasktrail_mark __tasktrail_compile_wait(tasktrail_site *) noexcept;

/// A site for code that the plugin did not rewrite: adapters and the public
/// header. Equal arguments give the same site. Kind and Flags are a SiteKind
/// and SiteFlags. Null when nothing is being recorded.
tasktrail_site *__tasktrail_site_at(unsigned Kind, unsigned Flags,
                                    const char *Rule, const char *File,
                                    unsigned Line,
                                    const char *Function) noexcept;
}
#pragma GCC visibility pop

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif
