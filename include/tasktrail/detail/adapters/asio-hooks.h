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

/// What is innermost in a token such as `as_tuple(bind_executor(e, handler))`.
template <class _T, class = void> struct __asio_core {
  using __type = _T;
};
template <class _T>
struct __asio_core<_T, decltype(void(__declval<_T &>().token_))>
    : __asio_core<__decay(decltype(_T::token_))> {};
template <class _T>
struct __asio_core<
    _T, typename __enable<__is_same(decltype(__declval<_T &>().get()),
                                    typename _T::target_type &)>::__type>
    : __asio_core<typename _T::target_type> {};

/// Whether _Result is the async_result of a handler _F, and not of a token.
template <class _F, class _Result, class = void> struct __asio_is_handler {
  static constexpr bool __value = false;
};
template <class _F, class _Result>
struct __asio_is_handler<_F, _Result,
                         decltype(void(sizeof(
                             typename _Result::completion_handler_type *)))> {
  static constexpr bool __value =
      __is_same(typename _Result::completion_handler_type, _F);
};

/// Starts an operation with a wrapper of the handler that a token has made. It
/// derives from the initiation, since tokens ask that for its executor.
template <class _Start> struct __asio_start : _Start {
  __token __id;

  template <class _Given>
  __asio_start(_Given &&__start, __token __id)
      : _Start(static_cast<_Given &&>(__start)), __id(__id) {}

  template <class _H>
  using __wrapped = __wrapper::__task<__decay(_H), __decay(_H), void,
                                      __wrapper::__variant<false, 0>>;
  template <class _H, class... _A>
  void operator()(_H &&__handler, _A &&...__a) {
    static_cast<_Start &&>(*this)(
        __wrapped<_H>{static_cast<_H &&>(__handler), __id},
        static_cast<_A &&>(__a)...);
  }
  template <class _H, class... _A>
  void operator()(_H &&__handler, _A &&...__a) const {
    static_cast<const _Start &>(*this)(
        __wrapped<_H>{static_cast<_H &&>(__handler), __id},
        static_cast<_A &&>(__a)...);
  }
};

/// _F, with the constness and value category of an argument deduced as _Given.
template <class _F, class _Given> struct __asio_like {
  using __type = _F &&;
};
template <class _F, class _W> struct __asio_like<_F, _W &> {
  using __type = _F &;
};
template <class _F, class _W> struct __asio_like<_F, const _W> {
  using __type = const _F &&;
};
template <class _F, class _W> struct __asio_like<_F, const _W &> {
  using __type = const _F &;
};

/// Asio's async_result for _W, which wraps an _F whose own is _Result.
template <class _W, class _F, class _Result, bool _IsHandler, bool _HasHandler>
struct __asio_result {
  // It wraps a completion token that only looks callable, as a bound `detached`
  // does. The plugin skips a site whose result would change.
  struct return_type {};
  using completion_handler_type = _W;
  explicit __asio_result(_W &);
  return_type get();
  template <class... _A> static return_type initiate(_A &&...);
};

/// A token with a handler inside it.
template <class _W, class _F, class _Result>
struct __asio_result<_W, _F, _Result, false, true> {
  using return_type = void;
  using completion_handler_type = _W;
  explicit __asio_result(_W &);
  template <class _Start, class _Given, class... _A>
  static void initiate(_Start &&__start, _Given &&__w, _A &&...__a) {
    _Result::initiate(__asio_start<__decay(_Start)>(
                          static_cast<_Start &&>(__start), __w.__id),
                      static_cast<typename __asio_like<_F, _Given>::__type>(
                          __tasktrail::__unwrap(__w.__held)),
                      static_cast<_A &&>(__a)...);
  }
};

template <class _W, class _F, class _Result, bool _HasHandler>
struct __asio_result<_W, _F, _Result, true, _HasHandler> {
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
