// The key of a type that pybind11 binds. See prelude.h for how an adapter is
// written.

namespace __tasktrail {

/// Each module has its own, as it has its own table of local types.
[[gnu::__visibility__("hidden")]] inline const void *__this_module() {
  static char __place;
  return &__place;
}

template <class _Record>
unsigned __pybind11_type(const void *, const _Record &__record) {
  __late<::std::string, _Record> __name = __record.type->name();
  ::pybind11::detail::clean_type_id(__name);
  unsigned __values = __begin_values();
  if (!__values)
    return 0;
  __text(__role_part, __name.data(), __name.size());
  if (__record.module_local)
    __number(__role_instance, reinterpret_cast<unsigned long>(__this_module()));
  return __values;
}

} // namespace __tasktrail
