// Keeps a completion token from being wrapped as if it were a handler.
//
// The plugin compiles this in, inside Asio's namespace.

template <class _F, class _H, class _S, class _V, class... _Completions>
class async_result<::__tasktrail::__wrapper::__task<_F, _H, _S, _V>,
                   _Completions...>
    : public ::__tasktrail::__asio_result<
          ::__tasktrail::__wrapper::__task<_F, _H, _S, _V>, _F,
          async_result<_F, _Completions...>> {
  using async_result::__asio_result::__asio_result;
};
