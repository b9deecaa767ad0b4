// Carries a task to a slot of Qt 6: a functor or a member function that Qt
// keeps in a slot object. While recording, Qt is given a proxy for that object.
// The proxy of a slot that is invoked once holds its task.

namespace __tasktrail {
namespace __qt {

/// _Entry is built from the proxy's _State and the arguments, around each call.
template <class _Slot, class _State, class _Entry> struct __proxy : _Slot {
  _Slot *__held;
  _State __state;

  __proxy(_Slot *__held, _State __state)
      : _Slot(&__serve), __held(__held), __state(__state) {}

  [[gnu::__nodebug__]] static void __serve(int __what, _Slot *__base,
                                           __late<::QObject, _Slot> *__receiver,
                                           void **__arguments, bool *__same) {
    auto *__self = static_cast<__proxy *>(__base);
    _Slot *__held = __self->__held;
    if (__what == _Slot::Call) {
      _Entry __running(__self->__state, __arguments);
      __held->call(__receiver, __arguments);
    } else if (__what == _Slot::Compare) {
      *__same = __held->compare(__arguments);
    } else if (__what == _Slot::Destroy) {
      delete __self;
      __held->destroyIfLastRef();
    }
  }
};

struct __invoked : __slice {
  [[gnu::__always_inline__]] __invoked(const __token &__task, void **)
      : __slice(__task) {}
};

template <class _Other> void __invoke(void *, const _Other &, long) {}
template <class _Slot>
auto __invoke(void *__site, _Slot *&__slot, int)
    -> decltype(__slot->destroyIfLastRef()) {
  __slot = new __proxy<_Slot, __token, __invoked>(__slot, __spawn(__site, 0));
}

} // namespace __qt

/// One of the arguments is the slot object.
template <class... _A> void __qt_call(void *__site, _A &...__a) {
  int __each[] = {(__qt::__invoke(__site, __a, 0), 0)...};
}

} // namespace __tasktrail
