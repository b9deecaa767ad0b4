// The part of the prelude for a type-erasing holder, such as a std::function.
// The holder keeps its type. While recording, it is made to hold a wrapper of
// what it held before.

namespace __tasktrail {

template <class _T>
[[gnu::__always_inline__]] inline auto __is_set(const _T &__erased, int)
    -> decltype(static_cast<bool>(__erased)) {
  return static_cast<bool>(__erased);
}
template <class _T> bool __is_set(const _T &, long) { return true; }

/// Tells whether a holder with no target() has a wrapper already. The words
/// that the masks pick out are the same in all holders of one type of callable,
/// so they are compared with those of the last holder that was given a _W.
template <unsigned long long _Direct, unsigned long long _Virtual>
struct __finder {
  static unsigned long long __fingerprint(const void *__erased) noexcept {
    unsigned long long __hash = 0;
    for (unsigned long long __left = _Direct | _Virtual; __left;
         __left &= __left - 1) {
      int __index = __builtin_ctzll(__left);
      const char *__word;
      __builtin_memcpy(&__word,
                       static_cast<const char *>(__erased) + 8 * __index, 8);
      if (__word && (_Virtual >> __index & 1))
        __builtin_memcpy(&__word, __word, 8);
      __hash = __builtin_rotateleft64(__hash, 23) ^
               reinterpret_cast<unsigned long long>(__word);
    }
    return __hash;
  }
  template <class _W> static unsigned long long *__last() noexcept {
    static unsigned long long __known;
    return &__known;
  }
  template <class _W>
  [[gnu::__always_inline__]] static bool __has(const void *__erased) noexcept {
    unsigned long long __own = _Direct | _Virtual ? __fingerprint(__erased) : 0;
    return __own && __own == __atomic_load_n(__last<_W>(), /*relaxed*/ 0);
  }
  template <class _W> static void __learn(const void *__erased) noexcept {
    if ((_Direct | _Virtual) && !__has<_W>(__erased))
      __atomic_store_n(__last<_W>(), __fingerprint(__erased), /*relaxed*/ 0);
  }
};
template <unsigned long long _Direct, unsigned long long _Virtual>
__finder<_Direct, _Virtual> *__finder_type();

/// An empty holder often tells a worker to stop, so it stays empty. One whose
/// wrapper is out of reach keeps the task that it has.
template <class _W, class _Finder, class _T>
[[gnu::__always_inline__]] inline bool __takes_task(const _T &__erased) {
  return __tasktrail::__is_set(__erased, 0) &&
         !_Finder::template __has<_W>(__builtin_addressof(__erased));
}

/// The wrapper from an earlier spawn, in a holder that has a target().
template <class _W, class _T>
auto __wrapper_in(const _T &__erased, int)
    -> decltype(const_cast<_W *>(__erased.template target<_W>())) {
  return const_cast<_W *>(__erased.template target<_W>());
}
template <class _W, class _T> _W *__wrapper_in(const _T &, long) {
  return nullptr;
}

/// Gives the holder's wrapper a new task, or returns false if it has none.
template <class _W, class _T, class _V>
[[gnu::__noinline__]] bool __retask(const _T &__erased, void *__site,
                                    _V __values) {
  _W *__earlier = __tasktrail::__wrapper_in<_W>(__erased, 0);
  if (__earlier)
    __earlier->__id = __respawn(__site, __values, __earlier->__id);
  return __earlier;
}

/// For a parameter that the callee owns. _W wraps a loan of a _T. A holder that
/// is newly filled has no wrapper, which is slow to find out.
template <class _W, class _Finder, class _T, class _V>
void __rewrap(const _T &__parameter, void *__site, _V __values,
              bool __is_newly_filled) {
  if (!__is_newly_filled &&
      __tasktrail::__retask<_W>(__parameter, __site, __values))
    return;
  _T &__erased = const_cast<_T &>(__parameter);
  // This comes first, since a name may be part of the holder.
  __token __id = __spawn(__site, __values);
  _W __task{{static_cast<_T &&>(__erased), 0}, __id};
  // If there is no memory for the wrapper, the callable goes back as it was.
  struct __refill {
    _T &__slot, *__from;
    [[gnu::__always_inline__]] ~__refill() {
      if (!__from)
        return;
      __slot.~_T();
      __tasktrail::__move_into(__slot, *__from);
    }
  } __undo{__erased, __builtin_addressof(__task.__held.__get())};
  _T __wrapped(static_cast<_W &&>(__task));
  __undo.__from = nullptr;
  _Finder::template __learn<_W>(__builtin_addressof(__wrapped));
  __refill __commit{__erased, __builtin_addressof(__wrapped)};
}

/// For a reference. Builds a stand-in in __storage, which starts with the
/// function that the site calls to destroy it. _W wraps a loan of a _T.
template <class _W, class _Finder, class _T, class _V>
const _T *__lend(const _T &__erased, void *__site, _V __values,
                 bool __is_newly_filled, void *__storage) {
  const _W *__earlier =
      __is_newly_filled ? nullptr : __tasktrail::__wrapper_in<_W>(__erased, 0);
  const _T &__original = __earlier ? __earlier->__held.__get() : __erased;
  __token __id = __earlier ? __respawn(__site, __values, __earlier->__id)
                           : __spawn(__site, __values);
  struct __lent {
    void (*__destroy)(void *);
    _T __stand_in;
  };
  auto *__made = new (__storage) __at<__lent>{
      {[](void *__self) { static_cast<__lent *>(__self)->__stand_in.~_T(); },
       _T(_W{{__original}, __id})}};
  const _T *__stand_in = __builtin_addressof(__made->__value.__stand_in);
  _Finder::template __learn<_W>(__stand_in);
  return __stand_in;
}

/// Never called. The plugin tries this first, to learn whether the functions
/// above compile, and reads the constructor that it names, to see that a _T has
/// room.
template <class _W, class _Finder, class _T> void __fill(_W *__task = nullptr) {
  _T __filled(static_cast<_W &&>(*__task));
  __tasktrail::__takes_task<_W, _Finder>(__filled);
  __tasktrail::__rewrap<_W, _Finder>(__filled, nullptr, 0U, false);
  __tasktrail::__lend<_W, _Finder>(__filled, nullptr, 0U, false, nullptr);
}

} // namespace __tasktrail
