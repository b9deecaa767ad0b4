// The key of an Abseil flag. See prelude.h for how an adapter is written.

namespace __tasktrail {

/// With ABSL_FLAGS_STRIP_NAMES a flag has no name, and is not registered.
template <class _Flag, class... _Rest>
auto __abseil_flag(const void *, const _Flag &__flag, const _Rest &...)
    -> decltype(void(__flag.Name()), 0u) {
  auto __name = __flag.Name();
  unsigned __values = __name.size() ? __begin_values() : 0;
  if (__values)
    __text(__role_part, __name.data(), __name.size());
  return __values;
}

} // namespace __tasktrail
