// Makes a slice of each chunk of a tbb::parallel_for over indices, and not of
// each index. The loop inside is then the program's own, and still vectorizes.
//
// The plugin compiles this in, inside the namespace of TBB's loop.

template <class _F, class _Held, class _Signature, class _Variant, class _Index>
class parallel_for_body_wrapper<
    ::__tasktrail::__wrapper::__task<_F, _Held, _Signature, _Variant>, _Index> {
  parallel_for_body_wrapper<_F, _Index> __loop;
  const ::__tasktrail::__token &__id;

public:
  template <class _W>
  parallel_for_body_wrapper(const _W &__body, _Index &__first, _Index &__step)
      : __loop(::__tasktrail::__unwrap(__body.__held), __first, __step),
        __id(__body.__id) {}

  template <class _Range>
  [[gnu::__nodebug__]] auto operator()(const _Range &__chunk) const
      -> decltype(__loop(__chunk)) {
    ::__tasktrail::__slice __running(__id);
    __loop(__chunk);
  }
};
