// Every function that the runtime exports: its result, its name after
// "__tasktrail_", and its parameters. abi.h, header_abi.h and the plugin make
// their declarations from this table. Programs that are already built call
// these, so a row never changes or goes.
//
// Define a macro for the rows that you want, and include this file.

/// A hook, which instrumented code calls.
#ifndef TASKTRAIL_HOOK
#define TASKTRAIL_HOOK(Result, Name, Parameters)
#endif
/// A function that tasktrail.h calls.
#ifndef TASKTRAIL_FUNCTION
#define TASKTRAIL_FUNCTION(Result, Name, Parameters)
#endif

/// On entry to main. Does not return in a dry run.
TASKTRAIL_HOOK(void, main, ())

// Values. A rule's values are copied into a per-thread buffer, then consumed
// by the one hook that is given the handle. Computing a value may run other
// hooks, so lists nest. When begin returns 0, no value is computed and the
// consuming hook is not called. A consumer also accepts 0, for no values.

TASKTRAIL_HOOK(tasktrail_values, values_begin, ())
TASKTRAIL_HOOK(void, value_text,
               (tasktrail_role, const char *Text, __SIZE_TYPE__ Size))
/// Text that ends at a NUL or after Limit bytes, where Limit is not negative.
/// A null Text is a null value, which differs from an empty one.
TASKTRAIL_HOOK(void, value_cstr,
               (tasktrail_role, const char *Text, long long Limit))
TASKTRAIL_HOOK(void, value_int, (tasktrail_role, long long))
TASKTRAIL_HOOK(void, value_uint, (tasktrail_role, unsigned long long))

/// Ends the scope, and any that were left open inside it, as by longjmp.
TASKTRAIL_HOOK(void, leave, (tasktrail_mark))

// Registries. The first caller frame is taken from the hook's return address.

/// Before the add. Opens a scope only for a SiteScoped site. Inside that scope
/// an add to the same registry is the same add if it has the same key, or if it
/// is the first and its site is SiteForwarding. Other SiteForwarding adds are
/// recorded at the outer site.
TASKTRAIL_HOOK(tasktrail_mark, add, (tasktrail_site *, tasktrail_values))
TASKTRAIL_HOOK(void, remove, (tasktrail_site *, tasktrail_values))
/// From here on, the instance is a registry with no past.
TASKTRAIL_HOOK(void, reset, (tasktrail_site *, tasktrail_values))
/// Until the scope ends, adds, removes or spawns of the same rule that this
/// task makes are recorded at this site. The outermost such scope wins, and
/// passes on its SiteWorker flag.
TASKTRAIL_HOOK(tasktrail_mark, through, (tasktrail_site *))

// Tasks.

/// Makes a task below the current one. The values are its stage.
TASKTRAIL_HOOK(tasktrail_token, spawn, (tasktrail_site *, tasktrail_values))
/// The same, with a text in place of a list of that one part.
TASKTRAIL_HOOK(tasktrail_token, spawn_named,
               (tasktrail_site *, const char *Stage, __SIZE_TYPE__ Size))
/// Spawns work again that was the Earlier task. Outside any job, as in a
/// scheduler's loop, the new task goes below that one and so keeps its job.
TASKTRAIL_HOOK(tasktrail_token, respawn,
               (tasktrail_site *, tasktrail_values, tasktrail_token Earlier))
/// Starts one call of the task's callable. With no task, the time until the
/// scope ends is unattributed.
TASKTRAIL_HOOK(tasktrail_mark, enter, (tasktrail_token))
/// Starts a slice of a task that is not a call of its callable.
TASKTRAIL_HOOK(tasktrail_mark, resume, (tasktrail_token))
TASKTRAIL_HOOK(tasktrail_token, current, ())
/// Spawns and enters a job. The values are its name, group and traceparent.
TASKTRAIL_HOOK(tasktrail_mark, job, (tasktrail_site *, tasktrail_values))
/// job and anchor in one, with a text in place of a list of that one part.
TASKTRAIL_HOOK(tasktrail_mark, job_named,
               (tasktrail_site *, const char *Name, __SIZE_TYPE__ Size,
                void *Canary, const void *ReturnSlot))
/// Goes on with the thread's latest job of the site's rule, if that has not
/// reached this step. Otherwise it is the same as job. Steps count from 1.
TASKTRAIL_HOOK(tasktrail_mark, job_step,
               (tasktrail_site *, tasktrail_values, unsigned Step))
/// Gives the current job those of a name, a group and links that are not null.
TASKTRAIL_HOOK(void, describe_job, (tasktrail_site *, tasktrail_values))
/// In a job of the site's rule, goes back to the task in which that job began
/// until the scope ends. Opens nothing elsewhere.
TASKTRAIL_HOOK(tasktrail_mark, until, (tasktrail_site *))

/// Spawns a task that is known by an address, in a table of bounded size.
TASKTRAIL_HOOK(void, spawn_object,
               (tasktrail_site *, tasktrail_values, const void *Object))
/// Enters the object's latest task. Opens nothing if it has none.
TASKTRAIL_HOOK(tasktrail_mark, enter_object, (const void *Object))
/// The same, for an object whose end is not seen. Its run uses the task up, so
/// that a later object at that address does not inherit it.
TASKTRAIL_HOOK(tasktrail_mark, consume_object, (const void *Object))
/// The object's latest task, or no task.
TASKTRAIL_HOOK(tasktrail_token, object_task, (const void *Object))
TASKTRAIL_HOOK(void, forget_object, (const void *Object))

/// Spawns a task for a C callback, and returns what to pass in its place. The
/// callback has at most five integer or pointer parameters, of which number
/// DataIndex receives Data, and returns nothing, an integer or a pointer. The
/// result may be called any number of times, or never, and owns nothing.
TASKTRAIL_HOOK(tasktrail_callback, spawn_callback,
               (tasktrail_site *, tasktrail_values, void *Function, void *Data,
                unsigned DataIndex))

/// Spawns a task for an object that tells a loop to go on, such as a completion
/// queue's tag. While that is due, more posts make no task. If one comes from
/// another job, what the loop then does is unattributed.
TASKTRAIL_HOOK(void, post_object,
               (tasktrail_site *, tasktrail_values, const void *Object))
/// Enters the task that was posted to the object, if any, and uses it up.
TASKTRAIL_HOOK(tasktrail_mark, take_object, (const void *Object))
/// Leaves that task, unless a scope around it has ended first.
TASKTRAIL_HOOK(void, end_take, (tasktrail_mark))
/// As spawn_callback, but each call takes the task that was posted to Data.
TASKTRAIL_HOOK(tasktrail_callback, stand_callback,
               (void *Function, void *Data, unsigned DataIndex))

// Waits.

/// The thread may block until end_wait. Opens nothing inside another wait of
/// the slice, or if the log does not follow the current task.
TASKTRAIL_HOOK(tasktrail_mark, wait, (tasktrail_site *))
/// The same as leave, but quicker for a wait.
TASKTRAIL_HOOK(void, end_wait, (tasktrail_mark))

// Coroutines. Each keeps a tasktrail_coroutine, and Frame is its handle's
// address. Objects of the first release keep only a token, which they refresh
// from __tasktrail_current, and call coro_begin and coro_resume.

/// The body starts, as part of the slice that called it.
TASKTRAIL_HOOK(void, coro_begin, ())
TASKTRAIL_HOOK(void, coro_resume, (tasktrail_token))
/// In place of coro_begin. HasResult says whether the call returns anything.
TASKTRAIL_HOOK(void, coro_start,
               (tasktrail_coroutine *, const void *Frame, unsigned HasResult))
/// Before each suspension but the final one. The site is null in a library's
/// header, and Awaiter is null for the initial suspension.
TASKTRAIL_HOOK(void, coro_suspend,
               (tasktrail_coroutine *, tasktrail_site *, const void *Awaiter,
                __SIZE_TYPE__ AwaiterSize, const void *Frame,
                __SIZE_TYPE__ FrameSize))
/// In place of coro_resume.
TASKTRAIL_HOOK(void, coro_wake, (tasktrail_coroutine *, const void *Frame))
/// The body is over, or is being destroyed. May be called more than once.
TASKTRAIL_HOOK(void, coro_finish, (tasktrail_coroutine *))
/// Like resume, but starts no slice if the task is already the current one.
TASKTRAIL_HOOK(void, coro_destroy, (tasktrail_token))
/// Undoes the latest start, resumption or destruction, with any scope of the
/// public header that was opened since. Harmless if recording began after that
/// hook.
TASKTRAIL_HOOK(void, coro_leave, ())
/// The body of a SiteCoroutine job is over: closes the current job.
TASKTRAIL_HOOK(void, coro_end_job, ())

// Control flow.

/// Like leave, where an exception is passing through.
TASKTRAIL_HOOK(void, fail, (tasktrail_mark))
/// Ties the scope that was just opened to the caller's frame. Canary is a word
/// of that frame, for the runtime to write. ReturnSlot is where the frame's
/// return address is, or else Canary again.
TASKTRAIL_HOOK(void, anchor,
               (tasktrail_mark, void *Canary, const void *ReturnSlot))
/// Before a setjmp: the top scope's mark. landed is given it after a longjmp.
TASKTRAIL_HOOK(tasktrail_mark, depth, ())
TASKTRAIL_HOOK(void, landed, (tasktrail_mark))
/// Before a longjmp to this jmp_buf.
TASKTRAIL_HOOK(void, jump, (const void *Buffer))
/// The current task is about to suspend, and leaves its resumer some work.
TASKTRAIL_HOOK(void, hand_over, ())
/// Starts a slice of the task that last handed over on this thread.
TASKTRAIL_HOOK(tasktrail_mark, take_over, ())
/// A coroutine starts that may run before its call returns. If it is what a
/// SiteCreatesCoroutine task creates, that task's first slice starts.
TASKTRAIL_HOOK(void, coro_run, ())
/// An exception has left the body of a SiteCoroutine job.
TASKTRAIL_HOOK(void, coro_fail, ())

// Fibers. The scopes open on a stack are put away while another stack runs.

/// How many bytes __tasktrail_switch_out needs, aligned to 16; 0 to skip it.
TASKTRAIL_HOOK(__SIZE_TYPE__, switch_size, ())
/// Saves and ends this thread's scopes. If Target has an object task that has
/// not run yet, then enters it, for the fiber that is about to start.
TASKTRAIL_HOOK(void, switch_out, (void *Saved, const void *Target))
/// Ends whatever the last stack left open, and reopens the saved scopes, with
/// their marks. The thread may be another one.
TASKTRAIL_HOOK(void, switch_in, (const void *Saved))

// Compiles. The engine is the site's rule.

/// The values are the label. Opens nothing inside another compile of the task.
TASKTRAIL_HOOK(tasktrail_mark, compile, (tasktrail_site *, tasktrail_values))
/// The same for an object that label_object has seen. The values are options,
/// and the label is a hash of those and the object's own.
TASKTRAIL_HOOK(tasktrail_mark, compile_object,
               (tasktrail_site *, tasktrail_values, const void *Object))
/// A library has made the object from this source. With none, it has no label.
TASKTRAIL_HOOK(void, label_object, (const void *Object, tasktrail_values))
/// The source is in pieces. One with no size, or with 0, ends at a NUL.
TASKTRAIL_HOOK(void, label_object_texts,
               (const void *Object, unsigned Count, const char *const *Texts,
                const __SIZE_TYPE__ *Sizes))
/// Time in this scope that the thread spends blocked, while another thread is
/// compiling with the same engine, is the task's compile wait.
TASKTRAIL_HOOK(tasktrail_mark, compile_wait, (tasktrail_site *))

/// A site for code that the plugin did not rewrite: adapters and the public
/// header. Equal arguments give the same site. Kind and Flags are a SiteKind
/// and SiteFlags. Null when nothing is being recorded.
TASKTRAIL_HOOK(tasktrail_site *, site_at,
               (unsigned Kind, unsigned Flags, const char *Rule,
                const char *File, unsigned Line, const char *Function))

// The public header.

TASKTRAIL_FUNCTION(void, enable, ())
TASKTRAIL_FUNCTION(void, disable, ())
TASKTRAIL_FUNCTION(void, start, ())
TASKTRAIL_FUNCTION(uint64_t, losses, ())

TASKTRAIL_FUNCTION(void, open_job,
                   (tasktrail_scope *, tasktrail_text Name,
                    const tasktrail_place *))
TASKTRAIL_FUNCTION(void, open_job_with,
                   (tasktrail_scope *, tasktrail_text Name,
                    const tasktrail_job_options *, const tasktrail_place *))
TASKTRAIL_FUNCTION(void, open_stage, (tasktrail_scope *, tasktrail_text Name))
TASKTRAIL_FUNCTION(void, open_compile,
                   (tasktrail_scope *, tasktrail_text Engine,
                    tasktrail_text Label, const tasktrail_place *))
TASKTRAIL_FUNCTION(void, close, (const tasktrail_scope *))
/// Exceptions are in flight as the scope has opened, or is about to close. It
/// has failed if there are more at its close.
TASKTRAIL_FUNCTION(void, unwinding,
                   (const tasktrail_scope *, int Exceptions, bool Closing))

TASKTRAIL_FUNCTION(uint64_t, current_job, ())
/// Returns false, and leaves the figures alone, if the job has none in memory.
TASKTRAIL_FUNCTION(bool, read_job,
                   (uint64_t Job, bool OwnOnly, tasktrail_compile_figures *))
/// Stores the 55 characters of the job's header, or returns false.
TASKTRAIL_FUNCTION(bool, trace_parent, (uint64_t Job, char *Header))
TASKTRAIL_FUNCTION(void, read_process,
                   (bool OutsideJobsOnly, tasktrail_compile_figures *))

TASKTRAIL_FUNCTION(void, count, (tasktrail_text Counter, int64_t Amount))
TASKTRAIL_FUNCTION(int64_t, read_counter,
                   (uint64_t Job, tasktrail_text Counter))

TASKTRAIL_FUNCTION(void, event, (tasktrail_text Kind, tasktrail_text Data))
TASKTRAIL_FUNCTION(void, artifact,
                   (tasktrail_text Name, tasktrail_text Payload))

/// Stores up to Capacity registrations, newest first, and counts them all.
TASKTRAIL_FUNCTION(size_t, where,
                   (tasktrail_text Registry, tasktrail_text Key,
                    tasktrail_registration *, size_t Capacity))

#undef TASKTRAIL_HOOK
#undef TASKTRAIL_FUNCTION
