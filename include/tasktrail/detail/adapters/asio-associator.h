// A wrapped handler keeps its cancellation slot, and whatever else is
// associated with it.
//
// The plugin compiles this in, inside Asio's namespace.

template <template <class, class> class _Associated, class _F, class _H,
          class _S, class _V, class _Default>
struct associator<_Associated, ::__tasktrail::__wrapper::__task<_F, _H, _S, _V>,
                  _Default>
    : ::__tasktrail::__asio_associated<_Associated<_F, _Default>> {};
