// Tells a wrapped handler from a wrapped completion token, with or without a
// handler inside it.
//
// The plugin compiles this in, inside Asio's namespace.

template <class _F, class _H, class _S, class _V, class... _Completions>
class async_result<::__tasktrail::__wrapper::__task<_F, _H, _S, _V>,
                   _Completions...>
    : public ::__tasktrail::__asio_result<
          ::__tasktrail::__wrapper::__task<_F, _H, _S, _V>, _F,
          async_result<_F, _Completions...>,
          ::__tasktrail::__asio_is_handler<
              _F, async_result<_F, _Completions...>>::__value,
          ::__tasktrail::__asio_is_handler<
              typename ::__tasktrail::__asio_core<_F>::__type,
              async_result<typename ::__tasktrail::__asio_core<_F>::__type,
                           void()>>::__value> {
  using async_result::__asio_result::__asio_result;
};
