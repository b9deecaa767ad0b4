// What a callable is wrapped in. The plugin compiles this in ahead of each C++
// file; it is not for including. The other parts of the prelude follow it.
//
// It may meet preprocessed input, in which no macro is expanded, and the macros
// of a precompiled header. So it uses no macros, and only reserved names. Those
// must not be keywords in any mode, as `__leave` is with -fms-extensions.
//
// What runs around a task is always inlined, and has no debug info, so that it
// shows in no stack.
//
// A wrapper is built with no task. Just before the spawning call, when the
// stage is known, the site's probe calls __arm, __rewrap or __lend.

namespace __tasktrail {

struct __token {
  unsigned long long __low, __high;
};

// The hooks of tasktrail/detail/abi.h, under names that cannot clash with that
// header.
[[gnu::__visibility__("default")]] extern unsigned char
    __on __asm__("__tasktrail_on");
[[gnu::__visibility__("default")]] __token __spawn(void *__site,
                                                   unsigned __values) noexcept
    __asm__("__tasktrail_spawn");
[[gnu::__visibility__("default")]] __token
__spawn_named(void *__site, const char *, decltype(sizeof 0)) noexcept
    __asm__("__tasktrail_spawn_named");
[[gnu::__visibility__("default")]] __token
__respawn(void *__site, unsigned __values, __token __earlier) noexcept
    __asm__("__tasktrail_respawn");
[[gnu::__visibility__("default")]] unsigned __enter(__token) noexcept
    __asm__("__tasktrail_enter");
[[gnu::__visibility__("default")]] void __exit(unsigned __mark) noexcept
    __asm__("__tasktrail_leave");
[[gnu::__visibility__("default")]] void
__spawn_object(void *__site, unsigned __values, const void *) noexcept
    __asm__("__tasktrail_spawn_object");
[[gnu::__visibility__("default")]] unsigned __begin_values() noexcept
    __asm__("__tasktrail_values_begin");
enum : unsigned { __role_part, __role_alias, __role_instance };
[[gnu::__visibility__("default")]] void __number(unsigned __role,
                                                 unsigned long long) noexcept
    __asm__("__tasktrail_value_uint");
[[gnu::__visibility__("default")]] void __text(unsigned __role, const char *,
                                               decltype(sizeof 0)) noexcept
    __asm__("__tasktrail_value_text");
[[gnu::__visibility__("default")]] void __cstr(unsigned __role, const char *,
                                               long long __limit) noexcept
    __asm__("__tasktrail_value_cstr");

/// A stage that is one string. It stands in for a list of values.
struct __name {
  const char *__data;
  decltype(sizeof 0) __size;
};
[[gnu::__always_inline__, gnu::__nodebug__]] inline __name
__name_of(const void *__data, decltype(sizeof 0) __size) noexcept {
  return {static_cast<const char *>(__data), __size};
}
[[gnu::__always_inline__, gnu::__nodebug__]] inline __token
__spawn(void *__site, __name __stage) noexcept {
  return __spawn_named(__site, __stage.__data, __stage.__size);
}
inline __token __respawn(void *__site, __name __stage,
                         __token __earlier) noexcept {
  unsigned __values = __begin_values();
  if (__values)
    __text(__role_part, __stage.__data, __stage.__size);
  return __respawn(__site, __values, __earlier);
}

template <class _T> _T &&__declval() noexcept;
template <bool, class _T = void> struct __enable {};
template <class _T> struct __enable<true, _T> {
  using __type = _T;
};
/// _T, but not looked into until _Delay is known.
template <class _T, class _Delay>
using __late = typename __enable<sizeof(_Delay *) != 0, _T>::__type;
/// As a parameter's type, this keeps a function from being a special member.
template <bool, class _T> struct __only_if {
  struct __type;
};
template <class _T> struct __only_if<true, _T> {
  using __type = _T;
};

/// Placement new, without <new>.
template <class _T> struct __at {
  _T __value;
  static void *operator new(decltype(sizeof 0), void *__where) {
    return __where;
  }
};
template <class _T> void __move_into(_T &__unbuilt, _T &__from) {
  new (__builtin_addressof(__unbuilt)) __at<_T>{_T(static_cast<_T &&>(__from))};
}

/// One call of a task's callable.
struct __slice {
  unsigned __mark;
  [[gnu::__always_inline__,
    gnu::__nodebug__]] explicit __slice(const __token &__task) noexcept
      : __mark(__builtin_expect(__atomic_load_n(&__on, /*relaxed*/ 0), 0)
                   ? __enter(__task)
                   : 0) {}
  [[gnu::__always_inline__, gnu::__nodebug__]] ~__slice() {
    if (__builtin_expect(__mark != 0, 0))
      __exit(__mark);
  }
};

/// The object that a pointer to a member of _C applies to: given directly, by a
/// pointer, or by a reference_wrapper.
template <class _C, class _O>
typename __enable<__is_base_of(_C, __decay(_O)), _O &&>::__type
__object(_O &&__o, int) noexcept {
  return static_cast<_O &&>(__o);
}
template <class _C, class _O>
auto __object(_O &&__o, long) noexcept(noexcept(*static_cast<_O &&>(__o)))
    -> decltype(*static_cast<_O &&>(__o)) {
  return *static_cast<_O &&>(__o);
}
template <class _C, class _O>
auto __object(const _O &__o, ...) noexcept -> decltype(__o.get()) {
  return __o.get();
}

/// std::invoke.
template <class _F, class... _A>
[[gnu::__always_inline__, gnu::__nodebug__]] inline auto
__call(_F &&__f, _A &&...__a) noexcept(
    noexcept(static_cast<_F &&>(__f)(static_cast<_A &&>(__a)...)))
    -> decltype(static_cast<_F &&>(__f)(static_cast<_A &&>(__a)...)) {
  return static_cast<_F &&>(__f)(static_cast<_A &&>(__a)...);
}
template <class _M, class _C, class _O, class... _A>
[[gnu::__always_inline__, gnu::__nodebug__]] inline auto
__call(_M _C::*__m, _O &&__o, _A &&...__a) noexcept(
    noexcept((__tasktrail::__object<_C>(static_cast<_O &&>(__o), 0).*
              __m)(static_cast<_A &&>(__a)...)))
    -> decltype((__tasktrail::__object<_C>(static_cast<_O &&>(__o), 0).*
                 __m)(static_cast<_A &&>(__a)...)) {
  return (__tasktrail::__object<_C>(static_cast<_O &&>(__o), 0).*
          __m)(static_cast<_A &&>(__a)...);
}

/// Stands for the caller's own object, where that is passed by reference.
/// Calling this calls the original, and copying or moving this copies or moves
/// the original, so the callee does to it just what it would have done.
/// With _Pinned, a move passes on the loan instead.
template <class _F, bool _Pinned> struct __loan {
  using __copy =
      typename __only_if<__is_constructible(_F, const _F &), __loan>::__type;
  _F *__lender;
  union {
    _F __own;
  };

  __loan(const _F &__original) noexcept
      : __lender(const_cast<_F *>(__builtin_addressof(__original))) {}
  /// Takes the object over, so that there is no lender.
  __loan(_F &&__given, int) : __lender(), __own(static_cast<_F &&>(__given)) {}
  __loan(const __copy &__other) noexcept(__is_nothrow_constructible(_F,
                                                                    const _F &))
      : __lender(), __own(static_cast<const _F &>(__other.__get())) {}
  __loan(__loan &&__other) noexcept(__is_nothrow_constructible(_F, _F &&))
      : __lender(_Pinned ? __other.__lender : nullptr) {
    if (!__lender)
      __tasktrail::__move_into(__own, __other.__get());
  }
  __loan &operator=(const __copy &__other) {
    __get() = static_cast<const _F &>(__other.__get());
    return *this;
  }
  __loan &operator=(__loan &&__other) {
    __get() = static_cast<_F &&>(__other.__get());
    return *this;
  }
  [[gnu::__always_inline__]] ~__loan() {
    if (!__lender)
      __own.~_F();
  }
  _F &__get() const noexcept {
    return __lender ? *__lender : const_cast<_F &>(__own);
  }
};

template <class _F>
[[gnu::__always_inline__, gnu::__nodebug__]] inline _F &
__unwrap(const _F &__held) noexcept {
  return const_cast<_F &>(__held);
}
template <class _F, bool _Pinned>
[[gnu::__always_inline__, gnu::__nodebug__]] inline _F &
__unwrap(const __loan<_F, _Pinned> &__held) noexcept {
  return __held.__get();
}

// A namespace of its own, so that argument-dependent lookup on a wrapper finds
// none of the functions above.
namespace __wrapper {

/// _Attempt only makes a new type, for use after one that did not compile.
template <bool _Noexcept, unsigned _Attempt> struct __variant;

/// Holds a callable _F, as _Held, and calls it as a task. This is an aggregate
/// so that a temporary callable is built right inside it.
///
/// _Signature is that of _F's only call operator. A wrapper has that same
/// operator if it can, since libraries take its address to learn its type.
/// Otherwise _Signature is void, or int where _F has a const operator that must
/// not be looked at unless it is called.
template <class _F, class _Held, class _Signature, class _Variant>
struct __task {
  [[__no_unique_address__]] _Held __held;
  __token __id;

  template <class... _A>
  [[gnu::__always_inline__, gnu::__nodebug__]] auto
  operator()(_A &&...__a) & noexcept(
      noexcept(__tasktrail::__call(__declval<_F &>(), __declval<_A>()...)))
      -> decltype(__tasktrail::__call(__declval<_F &>(), __declval<_A>()...)) {
    __slice __running(__id);
    return __tasktrail::__call(__tasktrail::__unwrap(__held),
                               static_cast<_A &&>(__a)...);
  }
  template <class... _A>
  [[gnu::__always_inline__, gnu::__nodebug__]] auto
  operator()(_A &&...__a) && noexcept(
      noexcept(__tasktrail::__call(__declval<_F>(), __declval<_A>()...)))
      -> decltype(__tasktrail::__call(__declval<_F>(), __declval<_A>()...)) {
    __slice __running(__id);
    return __tasktrail::__call(
        static_cast<_F &&>(__tasktrail::__unwrap(__held)),
        static_cast<_A &&>(__a)...);
  }
  // Any call considers the const operators, so they must not ask about _F's
  // other operators: that would instantiate bodies that the program never uses.
  template <
      class... _A, class _S = _Signature,
      class _Const = typename __enable<__is_same(_S, void), const _F &>::__type>
  [[gnu::__always_inline__, gnu::__nodebug__]] auto
  operator()(_A &&...__a) const & noexcept(
      noexcept(__tasktrail::__call(__declval<_Const>(), __declval<_A>()...)))
      -> decltype(__tasktrail::__call(__declval<_Const>(),
                                      __declval<_A>()...)) {
    __slice __running(__id);
    return __tasktrail::__call(
        static_cast<_Const>(__tasktrail::__unwrap(__held)),
        static_cast<_A &&>(__a)...);
  }
  template <class... _A, class _S = _Signature,
            class _Const =
                typename __enable<__is_same(_S, void), const _F &&>::__type>
  [[gnu::__always_inline__, gnu::__nodebug__]] auto
  operator()(_A &&...__a) const && noexcept(
      noexcept(__tasktrail::__call(__declval<_Const>(), __declval<_A>()...)))
      -> decltype(__tasktrail::__call(__declval<_Const>(),
                                      __declval<_A>()...)) {
    __slice __running(__id);
    return __tasktrail::__call(
        static_cast<_Const>(__tasktrail::__unwrap(__held)),
        static_cast<_A &&>(__a)...);
  }
#if __has_feature(cxx_return_type_deduction)
  template <
      class... _A, class _S = _Signature,
      class _Const = typename __enable<__is_same(_S, int), const _F &>::__type>
  [[gnu::__always_inline__, gnu::__nodebug__]] decltype(auto)
  operator()(_A &&...__a) const & noexcept(
      noexcept(__tasktrail::__call(__declval<_Const>(), __declval<_A>()...))) {
    __slice __running(__id);
    return __tasktrail::__call(
        static_cast<_Const>(__tasktrail::__unwrap(__held)),
        static_cast<_A &&>(__a)...);
  }
  template <
      class... _A, class _S = _Signature,
      class _Const = typename __enable<__is_same(_S, int), const _F &&>::__type>
  [[gnu::__always_inline__, gnu::__nodebug__]] decltype(auto)
  operator()(_A &&...__a) const && noexcept(
      noexcept(__tasktrail::__call(__declval<_Const>(), __declval<_A>()...))) {
    __slice __running(__id);
    return __tasktrail::__call(
        static_cast<_Const>(__tasktrail::__unwrap(__held)),
        static_cast<_A &&>(__a)...);
  }
  // Those two accept any arguments. These keep them from being chosen for a
  // wrapper that is not const, by being as good a match or a better one.
  template <class... _A> void operator()(_A &&...) volatile & = delete;
  template <class... _A> void operator()(_A &&...) volatile && = delete;
#endif

  /// A callee may keep a plain function as a pointer, which loses the task.
  template <class _T,
            class = typename __enable<__is_convertible(_F &, _T *)>::__type>
  operator _T *() const noexcept {
    return __tasktrail::__unwrap(__held);
  }
  template <class _G = _F,
            class = decltype(static_cast<bool>(__declval<_G &>()))>
  explicit operator bool() const {
    return static_cast<bool>(__tasktrail::__unwrap(__held));
  }
};

template <class _F, class _Held, class _R, class... _A, bool _Noexcept,
          unsigned _Attempt>
struct __task<_F, _Held, _R(_A...), __variant<_Noexcept, _Attempt>> {
  [[__no_unique_address__]] _Held __held;
  __token __id;

  [[gnu::__always_inline__, gnu::__nodebug__]] _R
  operator()(_A... __a) noexcept(_Noexcept) {
    __slice __running(__id);
    return __tasktrail::__unwrap(__held)(static_cast<_A &&>(__a)...);
  }
};

template <class _F, class _Held, class _R, class... _A, bool _Noexcept,
          unsigned _Attempt>
struct __task<_F, _Held, _R(_A...) const, __variant<_Noexcept, _Attempt>> {
  [[__no_unique_address__]] _Held __held;
  __token __id;

  [[gnu::__always_inline__, gnu::__nodebug__]] _R operator()(_A... __a) const
      noexcept(_Noexcept) {
    __slice __running(__id);
    return __tasktrail::__unwrap(__held)(static_cast<_A &&>(__a)...);
  }
  template <class _T,
            class = typename __enable<__is_convertible(_F &, _T *)>::__type>
  operator _T *() const noexcept {
    return __tasktrail::__unwrap(__held);
  }
};

} // namespace __wrapper

// The plugin spells types by asking for these functions' results.
template <class _F, class _Held, class _Signature, bool _Noexcept,
          unsigned _Attempt>
__wrapper::__task<_F, _Held, _Signature,
                  __wrapper::__variant<_Noexcept, _Attempt>> *
__task_type();
template <class _F, bool _Pinned> __loan<_F, _Pinned> *__loan_type();

/// Gives a wrapper the constness and value category of what it replaces.
template <class _Reference, class _W>
[[gnu::__always_inline__, gnu::__nodebug__]] inline _Reference
__as(_W &&__task) noexcept {
  return static_cast<_Reference>(__task);
}

template <class _W, class _V>
[[gnu::__always_inline__, gnu::__nodebug__]] inline void
__arm(const _W &__task, void *__site, _V __values) noexcept {
  __token &__id = const_cast<_W &>(__task).__id;
  __id = __id.__low ? __respawn(__site, __values, __id)
                    : __spawn(__site, __values);
}

} // namespace __tasktrail
