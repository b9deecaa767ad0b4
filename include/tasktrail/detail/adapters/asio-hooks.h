// Passes on the hooks by which an Asio handler chooses how it is allocated and
// invoked. Asio finds them by argument-dependent lookup, and so do these: where
// the handler has none, they drop out and Asio's default applies.

namespace __tasktrail {

/// Tells the preset that this file was compiled in.
struct __asio_hooks;

namespace __wrapper {

template <class _Function, class _F, class _H, class _S, class _V>
auto asio_handler_invoke(_Function &&__function, __task<_F, _H, _S, _V> *__w)
    -> decltype(asio_handler_invoke(__function, __declval<_F *>())) {
  return asio_handler_invoke(
      __function, __builtin_addressof(__tasktrail::__unwrap(__w->__held)));
}

template <class _F, class _H, class _S, class _V>
auto asio_handler_is_continuation(__task<_F, _H, _S, _V> *__w)
    -> decltype(asio_handler_is_continuation(__declval<_F *>())) {
  return asio_handler_is_continuation(
      __builtin_addressof(__tasktrail::__unwrap(__w->__held)));
}

template <class _F, class _H, class _S, class _V>
auto asio_handler_allocate(decltype(sizeof 0) __size,
                           __task<_F, _H, _S, _V> *__w)
    -> decltype(asio_handler_allocate(__size, __declval<_F *>())) {
  return asio_handler_allocate(
      __size, __builtin_addressof(__tasktrail::__unwrap(__w->__held)));
}

template <class _F, class _H, class _S, class _V>
auto asio_handler_deallocate(void *__memory, decltype(sizeof 0) __size,
                             __task<_F, _H, _S, _V> *__w)
    -> decltype(asio_handler_deallocate(__memory, __size, __declval<_F *>())) {
  return asio_handler_deallocate(
      __memory, __size,
      __builtin_addressof(__tasktrail::__unwrap(__w->__held)));
}

} // namespace __wrapper

/// What _Associated says of a handler, said of the handler's wrapper.
template <class _Associated> struct __asio_associated : _Associated {
  template <class _W, class... _Default>
  static auto get(const _W &__w, const _Default &...__default) noexcept
      -> decltype(_Associated::get(__tasktrail::__unwrap(__w.__held),
                                   __default...)) {
    const auto &__handler = __tasktrail::__unwrap(__w.__held);
    return _Associated::get(__handler, __default...);
  }
};

/// Asio's async_result for _W, if that wraps a handler.
template <class _W, class _F, class _Result, class = void>
struct __asio_result {
  // It wraps a completion token that only looks callable, as a bound `detached`
  // does. The plugin skips a site whose result would change.
  struct return_type {};
  using completion_handler_type = _W;
  explicit __asio_result(_W &);
  return_type get();
  template <class... _A> static return_type initiate(_A &&...);
};

template <class _W, class _F, class _Result>
struct __asio_result<
    _W, _F, _Result,
    typename __enable<__is_same(typename _Result::completion_handler_type,
                                _F)>::__type> {
  using return_type = void;
  using completion_handler_type = _W;
  explicit __asio_result(_W &) {}
  void get() {}
  template <class _Start, class... _A>
  static void initiate(_Start &&__start, _A &&...__a) {
    static_cast<_Start &&>(__start)(static_cast<_A &&>(__a)...);
  }
};

} // namespace __tasktrail
