// The keys of an llvm::cl option. See prelude.h for how an adapter is written.
//
// A constructor takes modifiers in any order, and registers the option before
// it returns. So the name and subcommands are read from the modifiers, which
// are applied to a stand-in for the option where they hide their contents.

namespace __tasktrail {

// A template, so that a file with no options gets no code.
template <class = void> struct __llvm_modifiers {
  llvm::StringRef __name;
  /// The sum of the subcommands' addresses, which no order changes.
  unsigned long long __scope = 0;
  bool __has_values = false, __yields = false;

  void __read(const llvm::StringRef &__given) { __name = __given; }
  template <decltype(sizeof 0) _Size>
  void __read(const char (&__given)[_Size]) {
    __name = __given;
  }
  void __read(const llvm::cl::sub &__given) { __given.apply(*this); }
  void __read(const llvm::cl::aliasopt &__given) { __share_scope(__given.Opt); }
  void __read(const llvm::cl::ValuesClass &) { __has_values = true; }
  void __read(const llvm::cl::MiscFlags &__given) { __read_flag(__given, 0); }
  template <class _Other> void __read(const _Other &) {}

  /// A default option gives way to any other of its name.
  template <class _Flags>
  auto __read_flag(_Flags __given, int)
      -> decltype(void(_Flags::DefaultOption)) {
    __yields |= __given == _Flags::DefaultOption;
  }
  template <class _Flags> void __read_flag(_Flags, long) {}

  template <class _Option> void __share_scope(const _Option &__option) {
    for (auto *__command : __option.Subs)
      addSubCommand(*__command);
  }

  /// For an option with no name, each value is an option of its own.
  void __report_values(const llvm::cl::ValuesClass &__given) {
    __given.apply(*this);
  }
  template <class _Other> void __report_values(const _Other &) {}

  unsigned __report() const {
    bool __registers = !__yields && (!__name.empty() || __has_values);
    unsigned __values = __registers ? __begin_values() : 0;
    if (__values && !__name.empty())
      __text(__role_part, __name.data(), __name.size());
    if (__values)
      __number(__role_instance, __scope);
    return __values;
  }

  // What the modifiers call. The top level, and "all", have no name.
  template <class _Command> void addSubCommand(_Command &__command) {
    if (!__command.getName().empty())
      __scope += reinterpret_cast<unsigned long long>(&__command);
  }
  __llvm_modifiers &getParser() { return *this; }
  template <class... _Rest>
  void addLiteralOption(llvm::StringRef __value, const _Rest &...) {
    __text(__role_alias, __value.data(), __value.size());
  }
};

/// For a constructor.
template <class... _Modifier>
unsigned __llvm_option(const void *, const _Modifier &...__modifier) {
  __llvm_modifiers<> __found;
  int __each[] = {0, (__found.__read(__modifier), 0)...};
  unsigned __values = __found.__report();
  if (__values && __found.__name.empty())
    int __again[] = {0, (__found.__report_values(__modifier), 0)...};
  return __values;
}

/// For removeArgument().
template <class _Option> unsigned __llvm_option(_Option *__option) {
  __llvm_modifiers<> __found;
  __found.__name = __option->ArgStr;
  __found.__share_scope(*__option);
  return __found.__report();
}

} // namespace __tasktrail
