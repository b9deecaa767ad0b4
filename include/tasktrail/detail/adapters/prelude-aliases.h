// The part of the prelude that reports a rule's `aliases`: a range of strings,
// or C strings that end with a null.

namespace __tasktrail {

inline void __alias(unsigned __role, const char *__name) {
  if (__name)
    __cstr(__role, __name, -1);
}
template <class _T>
auto __alias(unsigned __role, const _T &__name)
    -> decltype(__text(__role, __name.data(), __name.size())) {
  __text(__role, __name.data(), __name.size());
}
template <class _T>
auto __aliases(unsigned __role, const _T &__names)
    -> decltype(__tasktrail::__alias(__role, *__names.begin())) {
  for (const auto &__name : __names)
    __tasktrail::__alias(__role, __name);
}
template <class _T, decltype(sizeof 0) _Size>
auto __aliases(unsigned __role, const _T (&__names)[_Size])
    -> decltype(__tasktrail::__alias(__role, *__names)) {
  for (const auto &__name : __names)
    __tasktrail::__alias(__role, __name);
}
template <class _T>
auto __aliases(unsigned __role, _T *const &__names)
    -> decltype(__cstr(__role, *__names, -1)) {
  for (_T *__name = __names; __name && *__name; ++__name)
    __cstr(__role, *__name, -1);
}

} // namespace __tasktrail
