// A wrapped handler keeps its strand, even where Asio has no `associator`.
//
// The plugin compiles this in, inside Asio's namespace.

template <class _F, class _H, class _S, class _V, class _Default>
struct associated_executor<::__tasktrail::__wrapper::__task<_F, _H, _S, _V>,
                           _Default>
    : ::__tasktrail::__asio_associated<associated_executor<_F, _Default>> {};
