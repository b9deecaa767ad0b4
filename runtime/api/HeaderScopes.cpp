// The scopes of the public header: Job, Stage and CompileScope.
//
// Unlike a hook's scope, such an object may be held across co_await, or be
// destroyed out of order or on another thread. So it finds its scope by a
// serial number, and copes if the scope is buried or gone.

#include "compiles/Compiles.h"
#include "core/LaneGuard.h"
#include "tasks/Jobs.h"
#include "tasks/Jumps.h"
#include "tasks/Slices.h"
#include "tasks/Tasks.h"
#include "tasktrail/detail/header_abi.h"

namespace tasktrail::rt {

static Text textOf(tasktrail_text Given) {
  return Text::of(Given.data, Given.size);
}

static Site *siteOf(SiteKind Kind, const Text &RuleName,
                    const tasktrail_place &Place) {
  if (isPaused())
    return nullptr;
  return siteAt(Kind, 0, RuleName, Place.file, Place.line, Place.function);
}

static void attach(Lane &L, Scope *Open, tasktrail_scope &Object) {
  if (!Open)
    return;
  Open->Flags |= ScopeOfHeader;
  Open->Exceptions = 0;
  Open->Serial = uint64_t(L.Number) << 40 | ++L.LastSerial;
  Object.serial = Open->Serial;
  Object.lane = &L;
  Object.inside = Open->Task;
  Object.outside = Open->below().Task;
}

static void openHeaderJob(tasktrail_scope *Object, tasktrail_text Name,
                          const Text &Group, const Text &TraceParent,
                          const tasktrail_place *Place) {
  LaneGuard L;
  Site *Origin =
      L ? siteOf(SiteKind::Job, Text::ofCString("tasktrail::Job"), *Place)
        : nullptr;
  Scope *Open = Origin ? enterJob(*L, *Origin, textOf(Name), Group, TraceParent)
                       : nullptr;
  if (!Open)
    return;
  attach(*L, Open, *Object);
  Object->job = Open->Task.job();
}

static Scope *findOwnScope(Lane &L, const tasktrail_scope &Object) {
  for (Scope *Open = L.Top; Open != L.Bottom; --Open)
    if (Open->Flags & ScopeOfHeader && Open->Serial == Object.serial)
      return Open;
  return nullptr;
}

/// After a suspension, the scope's token lives on in the coroutine's state.
static bool livesInCoroutine(Lane &L, const tasktrail_scope &Object) {
  Token Current = L.Top->Task;
  Token Inside = Object.inside;
  return L.Top->Flags & ScopeOfCoroutine && Current.isSameTask(Inside) &&
         (Object.job || Current.scopedStage() == Inside.scopedStage());
}

} // namespace tasktrail::rt

using namespace tasktrail;
using namespace tasktrail::rt;

void __tasktrail_open_job(tasktrail_scope *Object, tasktrail_text Name,
                          const tasktrail_place *Place) noexcept {
  openHeaderJob(Object, Name, {}, {}, Place);
}

void __tasktrail_open_job_with(tasktrail_scope *Object, tasktrail_text Name,
                               const tasktrail_job_options *Options,
                               const tasktrail_place *Place) noexcept {
  openHeaderJob(Object, Name, textOf(Options->group),
                textOf(Options->trace_parent), Place);
}

void __tasktrail_open_stage(tasktrail_scope *Object,
                            tasktrail_text Name) noexcept {
  LaneGuard L;
  Scope *Open =
      L && Name.size ? pushInnerScope(*L, ScopeKind::Plain, 0) : nullptr;
  if (!Open)
    return;
  Open->Task = Open->Task.withScopedStage(stageNamed(textOf(Name)));
  attach(*L, Open, *Object);
}

void __tasktrail_open_compile(tasktrail_scope *Object, tasktrail_text Engine,
                              tasktrail_text Label,
                              const tasktrail_place *Place) noexcept {
  LaneGuard L;
  if (!L)
    return;
  if (Site *Origin = siteOf(SiteKind::Compile, textOf(Engine), *Place))
    attach(*L, beginCompile(*L, *Origin, textOf(Label)), *Object);
}

void __tasktrail_unwinding(const tasktrail_scope *Object, int Exceptions,
                           bool Closing) noexcept {
  LaneGuard L;
  if (!L)
    return;
  Scope *Open = findOwnScope(*L, *Object);
  if (!Open) {
    if (Closing && Object->job && livesInCoroutine(*L, *Object))
      logFailure(*L, Object->inside);
  } else if (!Closing) {
    Open->Exceptions = static_cast<uint8_t>(Exceptions);
  } else if (Open == L->Top && !Open->is(ScopeKind::Plain) &&
             Exceptions > Open->Exceptions) {
    failTo(*L, L->depth(), format::ScopeExit::Exception);
  }
}

void __tasktrail_close(const tasktrail_scope *Object) noexcept {
  LaneGuard L;
  if (!L)
    return;
  if (Scope *Open = findOwnScope(*L, *Object)) {
    Open->Flags |= ScopeOrphaned;
    popTo(*L, L->depth() + 1);
  } else if (livesInCoroutine(*L, *Object)) {
    replaceTask(*L, Object->outside);
  }
  if (!Object->job || !isJobOpen(Object->job))
    return;
  closeJob(&*L, Object->job);
  // The scope may still be open on the thread that made the job.
  if (Object->lane != &*L)
    static_cast<Lane *>(Object->lane)->Pass = Lane::Summoned;
}
