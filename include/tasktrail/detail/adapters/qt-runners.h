// Makes a task of a QRunnable or a QThread whose run() is the program's own.
//
// Qt's own run() has no hook, so such a task would be pending for good. That is
// the run() of a thread with an event loop, and of what create() makes of a
// callable, which has been given its task already.

namespace __tasktrail {

/// The function that a call of run() would reach.
template <class _Base> const void *__qt_run_of(const _Base *__object) {
  struct __access : _Base {
    using _Base::run;
  };
  // In the Itanium ABI this starts with the offset in the virtual table, which
  // x86-64 marks by adding 1.
  auto __method = &__access::run;
  decltype(sizeof 0) __offset;
  const void *const *__table;
  __builtin_memcpy(&__offset, &__method, sizeof __offset);
  __builtin_memcpy(&__table, static_cast<const void *>(__object),
                   sizeof __table);
  return __table[__offset / sizeof(void *)];
}

template <class _Base> const void *__qt_run_of_sample(_Base *__sample) {
  const void *__run = __tasktrail::__qt_run_of(__sample);
  delete __sample;
  return __run;
}

inline void __qt_nothing() {}

template <class _Pool, class _Runnable, class... _Rest>
void __qt_runnable(void *__site, _Pool *, _Runnable *__work, const _Rest &...) {
  static const void *const __created =
      __tasktrail::__qt_run_of_sample(_Runnable::create(&__qt_nothing));
  if (__work && __tasktrail::__qt_run_of(__work) != __created)
    __spawn_object(__site, 0, __work);
}

template <class _Thread, class _Priority>
void __qt_thread(void *__site, _Thread *__worker, _Priority) {
  static const void *const __plain =
      __tasktrail::__qt_run_of_sample(new _Thread);
  static const void *const __created =
      __tasktrail::__qt_run_of_sample(_Thread::create(&__qt_nothing));
  const void *__run = __tasktrail::__qt_run_of(__worker);
  if (__run != __plain && __run != __created && !__worker->isRunning())
    __spawn_object(__site, 0, __worker);
}

} // namespace __tasktrail
