// The key of a Catch2 test case. See prelude.h for how an adapter is written.

namespace __tasktrail {

template <class _Invoker, class _Line, class _Class, class _Test>
auto __catch2_test(const void *, const _Invoker &, const _Line &,
                   const _Class &__fixture, const _Test &__test)
    -> decltype(void(__test.name.data()), void(__fixture.data()), 0u) {
  // Catch2 numbers the cases that have no name, so they never collide.
  unsigned __values = __test.name.size() ? __begin_values() : 0;
  if (!__values)
    return 0;
  __text(__role_part, __test.name.data(), __test.name.size());
  // Version 3, which passes a smart pointer, lets cases share a name if their
  // fixtures or tags differ.
  if (__is_class(_Invoker)) {
    __text(__role_instance, __fixture.data(), __fixture.size());
    __text(__role_instance, __test.tags.data(), __test.tags.size());
  }
  return __values;
}

} // namespace __tasktrail
