// A job that begins on the thread, as a subquery does, is part of the thread's
// own work. Neither it nor its tasks make the thread a worker.

#include "tasks/Workers.h"
#include <unistd.h>

namespace tasktrail::rt {

/// For recent jobs, by number: a hash of the job and of the ThreadJob that it
/// began under.
static std::atomic<uint32_t> BegunUnder[16384];

void beginThreadTask(Lane &L, Token Task) {
  // A deferred std::async runs on whichever thread waits for it.
  if (L.HasStartedThread || L.ThreadId == getpid())
    return;
  L.ThreadTask = Task;
  L.ThreadJob = Task.job();
}

void noteForeignTask(Lane &L, Token Task, bool BeginsJob) {
  std::atomic<uint32_t> &Entry = BegunUnder[Task.job() % std::size(BegunUnder)];
  auto Lineage = static_cast<uint32_t>(mixHash(Task.job(), L.ThreadJob));
  if (BeginsJob)
    Entry.store(Lineage, std::memory_order_relaxed);
  if (Entry.load(std::memory_order_relaxed) == Lineage)
    return;

  L.ThreadJob = 0;
  Token Thread = L.ThreadTask;
  if (!L.depth() || !L.Bottom[1].Task.isSameTask(Thread))
    return;
  if (Thread.task())
    L.write(record::Worker{L.now(), Thread.task(), Thread.job()});
  L.requireFullLeaves();
  for (Scope *Open = L.Top; Open != L.Bottom; --Open) {
    if (!Open->Task.isSameTask(Thread))
      continue;
    Open->Task = Open->Task.withoutJob();
    if (Open->Row->StartTicks)
      Open->show();
  }
}

} // namespace tasktrail::rt
