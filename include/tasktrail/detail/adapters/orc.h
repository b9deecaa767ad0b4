// Times the compiles of an LLJIT or LLLazyJIT, for LLVM 19 to 22. The plugin
// compiles this in after LLJIT.h; it is not for including.
//
// ORC compiles inside a lookup, inside the first call of a lazy function, or on
// a thread of its own, so no call in the user's source brackets the work. While
// recording, three things are put into the JIT as it is being built:
//
//  - Its layers are replaced by subclasses. A compile lasts from when a module
//    enters an IR layer until its object code reaches the linker. So it covers
//    the user's optimization passes, and not the modules that linking pulls in.
//    The compiler itself is not wrapped, since programs downcast it.
//  - Its dispatcher is wrapped, to make each materialization a task.
//  - A lazy JIT gets a call-through manager that waits inside a wait scope.
//
// Everything is a template, so that any other version of LLVM only parses it.

// Preprocessed input has no macros, so there only the signature of __orc keeps
// out a version that does not fit.
#if LLVM_VERSION_MAJOR <= 22

// Names that old versions lack.
namespace llvm {
namespace orc {
class ExecutorAddr;
class LLJITBuilderState;
class MaterializationTask;
class Task;
class TaskDispatcher;
class ThreadSafeModule;
} // namespace orc
} // namespace llvm

namespace __tasktrail {
namespace __orc_parts {

namespace __orc = ::llvm::orc;

[[gnu::__visibility__("default")]] unsigned __values_begin() noexcept
    __asm__("__tasktrail_values_begin");
[[gnu::__visibility__("default")]] unsigned
__compile(void *__site, unsigned __values) noexcept
    __asm__("__tasktrail_compile");
[[gnu::__visibility__("default")]] unsigned __wait(void *__site) noexcept
    __asm__("__tasktrail_compile_wait");

/// LLVM is often built without RTTI, and then defines none of these.
[[gnu::__always_inline__]] inline void __allow_no_rtti() {
  __asm__(".weak _ZTIN4llvm3orc14IRCompileLayerE\n"
          ".weak _ZTIN4llvm3orc14TaskDispatcherE\n"
          ".weak _ZTIN4llvm3orc16IRTransformLayerE\n"
          ".weak _ZTIN4llvm3orc19MaterializationTaskE\n"
          ".weak _ZTIN4llvm3orc11ObjectLayerE");
}

struct __scope {
  unsigned __mark;
  void __end() noexcept {
    if (__mark)
      __exit(__mark);
    __mark = 0;
  }
  ~__scope() { __end(); }
};

/// The functions that a module defines, or else its variables. Past the first
/// few they are given as a count and a hash, so that labels still differ.
template <class _Module>::std::string __label(const _Module &__module) {
  constexpr unsigned __most = 4;
  ::std::string __names;
  unsigned __count = 0;
  unsigned long long __hash = 0;
  auto __list = [&](const auto &__globals) {
    for (const auto &__global : __globals) {
      if (__global.isDeclarationForLinker() || __global.hasLocalLinkage())
        continue;
      if (++__count <= __most)
        __names += (__count > 1 ? "," : "") + __global.getName().str();
      else
        for (unsigned char __byte : __global.getName().str() + ",")
          __hash = (__hash ^ __byte) * 0x100000001b3;
    }
  };
  __list(__module.functions());
  if (!__count)
    __list(__module.globals());
  if (__count > __most)
    __names += ",+" + ::std::to_string(__count - __most) + ":" +
               ::llvm::Twine::utohexstr(__hash).str();
  return __names;
}

/// A module on its way down through the layers.
struct __descent : __scope {
  /// ORC's responsibility for the module, which each layer hands to the next.
  const void *__duty;
  __descent *__outer;

  static __descent *&__innermost() noexcept {
    static thread_local __descent *__of_thread;
    return __of_thread;
  }
  static __descent *__of(const void *__duty) noexcept {
    __descent *__open = __innermost();
    return __open && __open->__duty == __duty ? __open : nullptr;
  }
  explicit __descent(const void *__duty) noexcept
      : __scope{0}, __duty(__duty), __outer(__innermost()) {
    __innermost() = this;
  }
  ~__descent() { __innermost() = __outer; }
};

using __duty_ptr = ::std::unique_ptr<__orc::MaterializationResponsibility>;

template <class _Layer> struct __ir_layer : _Layer {
  void *__site;
  ::std::unique_ptr<__late<__orc::ObjectLayer, _Layer>> __owned_base;

  template <class... _A>
  __ir_layer(void *__site, _A &&...__a)
      : _Layer(static_cast<_A &&>(__a)...), __site(__site) {}

  void emit(__duty_ptr __duty,
            __late<__orc::ThreadSafeModule, _Layer> __module) override {
    if (__descent::__of(__duty.get()))
      return _Layer::emit(::std::move(__duty), ::std::move(__module));
    ::std::string __name = __module.withModuleDo(
        [](const auto &__locked) { return __orc_parts::__label(__locked); });
    __descent __compiling(__duty.get());
    if (unsigned __values = __values_begin()) {
      __text(0, __name.data(), __name.size());
      __compiling.__mark = __compile(__site, __values);
    }
    _Layer::emit(::std::move(__duty), ::std::move(__module));
  }
};

/// Stands between the compile layer and the layer that it hands its code to.
template <class _Layer> struct __object_layer : _Layer {
  _Layer &__next;

  __object_layer(__orc::ExecutionSession &__session, _Layer &__next)
      : _Layer(__session), __next(__next) {}

  void emit(__duty_ptr __duty,
            ::std::unique_ptr<::llvm::MemoryBuffer> __code) override {
    if (__descent *__compiling = __descent::__of(__duty.get())) {
      __compiling->__end();
      // The linker may free the responsibility, and another module's may then
      // get its address.
      __compiling->__duty = nullptr;
    }
    __next.emit(::std::move(__duty), ::std::move(__code));
  }
};

/// Reports the class of the task that it holds, since a dispatcher limits its
/// threads by class of task.
template <class _Base> struct __materialization : _Base {
  ::std::unique_ptr<__late<__orc::Task, _Base>> __held;
  __token __id;

  __materialization(decltype(__held) __held, __token __id)
      : _Base(nullptr, nullptr), __held(::std::move(__held)), __id(__id) {}
  void printDescription(::llvm::raw_ostream &__out) override {
    __held->printDescription(__out);
  }
  void run() override {
    __slice __running(__id);
    __held->run();
  }
};

template <class _Control> auto &__dispatcher_slot(_Control &__control) {
  struct __access : _Control {
    using _Control::D;
  };
  return __control.*&__access::D;
}

template <class _Base>
struct [[gnu::__visibility__("default")]] __dispatcher : _Base {
  using __work = __late<__orc::MaterializationTask, _Base>;
  using __slot = ::std::unique_ptr<_Base>;
  _Base *__held;
  void *__site;
  bool __holds_users;
  __dispatcher *__next_retired = nullptr;

  __dispatcher(_Base *__held, void *__site, bool __holds_users)
      : __held(__held), __site(__site), __holds_users(__holds_users) {}
  ~__dispatcher() override { delete __held; }

  /// Only a materialization becomes a task. Other kinds of work resume some
  /// other lookup, so they do not belong to the task that dispatches them.
  void dispatch(::std::unique_ptr<__late<__orc::Task, _Base>> __task) override {
    if (__task->dynamicClassID() == __work::classID())
      __task.reset(new __materialization<__work>(::std::move(__task),
                                                 __spawn(__site, 0)));
    __held->dispatch(::std::move(__task));
  }
  void shutdown() override { __held->shutdown(); }

  /// Never leaves the slot empty, as other threads may be dispatching.
  static void __put(__slot &__place, _Base *__new) {
    __slot __old(__new);
    __place.swap(__old);
    __old.release();
  }

  static void __wrap(__slot &__place, void *__site, bool __is_users) {
    __put(__place, new __dispatcher(__place.get(), __site, __is_users));
  }

  static void __unwrap(__slot &__place) {
    __allow_no_rtti();
    static ::std::mutex __mutex;
    // Never freed, as a thread may still be inside one.
    [[gnu::__used__]] static __dispatcher *__retired;
    ::std::lock_guard<::std::mutex> __guard(__mutex);
    // There may be no RTTI, so this compares the pointers to the vtables.
    __dispatcher __sample(nullptr, nullptr, false);
    if (!__place || __builtin_memcmp(__place.get(), &__sample, sizeof(void *)))
      return;
    auto *__found = static_cast<__dispatcher *>(__place.get());
    if (!__found->__holds_users)
      return;
    __put(__place, __found->__held);
    __found->__next_retired = __retired;
    __retired = __found;
  }
};

template <class _Delay>
using __dispatcher_for = __dispatcher<__late<__orc::TaskDispatcher, _Delay>>;

/// What a lazy function's first call lands in. The stock manager only starts
/// the lookup, and leaves its trampoline pool to block.
template <class _Base> struct __call_through : _Base {
  using __address = __late<__orc::ExecutorAddr, _Base>;
  ::std::unique_ptr<__orc::TrampolinePool> __pool;

  using _Base::_Base;

  __address __resolve(__address __trampoline, void *__site) {
    __scope __waiting{__wait(__site)};
    ::std::promise<__address> __landing;
    auto __found = __landing.get_future();
    this->resolveTrampolineLandingAddress(
        __trampoline, [&](__address __at) { __landing.set_value(__at); });
    return __found.get();
  }

  template <class _Abi> bool __make_pool(void *__site) {
    auto __made = __orc::LocalTrampolinePool<_Abi>::Create(
        [this, __site](__address __trampoline, auto __land) {
          __land(__resolve(__trampoline, __site));
        });
    if (!__made) {
      consumeError(__made.takeError());
      return false;
    }
    __pool = ::std::move(*__made);
    this->setTrampolinePool(*__pool);
    return true;
  }
};

/// If this sets no manager, the JIT goes on to make the stock one.
template <class _State>
auto __set_call_through(_State &__state, __orc::ExecutionSession &__session,
                        void *__site, int) -> decltype(void(__state.LCTMgr)) {
  if (__state.LCTMgr || !__state.TT.isOSLinux())
    return;
  using __manager =
      __call_through<__late<__orc::LazyCallThroughManager, _State>>;
  ::std::unique_ptr<__manager> __made(
      new __manager(__session, __state.LazyCompileFailureAddr, nullptr));
  auto __arch = __state.TT.getArch();
  if (__arch == ::llvm::Triple::x86_64
          ? __made->template __make_pool<__orc::OrcX86_64_SysV>(__site)
          : __arch == ::llvm::Triple::aarch64 &&
                __made->template __make_pool<__orc::OrcAArch64>(__site))
    __state.LCTMgr = ::std::move(__made);
}
template <class _State>
void __set_call_through(_State &, __orc::ExecutionSession &, void *, long) {}

/// Works from inside create(), through two of the builder's callbacks.
template <class _State> struct __installer {
  using __jit = __late<__orc::LLJIT, _State>;
  using __creator = typename _State::CompileFunctionCreator;
  using __result = typename __creator::result_type;
  using __pointer = ::std::shared_ptr<__installer>;

  struct __access : __jit {
    using __jit::CompileLayer;
    using __jit::createCompileFunction;
    using __jit::InitHelperTransformLayer;
    using __jit::TransformLayer;
  };

  _State &__state;
  void *__site;
  bool __has_own_control;
  __creator __own_creator;
  typename __result::value_type __compiler;

  /// Keeps the real compiler for the new compile layer, since a layer never
  /// gives one up. The layer that is about to be replaced gets a spare.
  template <class _Machine> __result __keep_compiler(_Machine __machine) {
    __state.CreateCompileFunction = ::std::move(__own_creator);
    __result __made = __access::createCompileFunction(__state, __machine);
    if (!__made)
      return __made;
    __compiler = ::std::move(*__made);
    return ::std::make_unique<__late<__orc::ConcurrentIRCompiler, _State>>(
        ::std::move(__machine));
  }

  template <class _Layer, class... _A>
  __ir_layer<_Layer> &__replace(::std::unique_ptr<_Layer> &__slot,
                                _A &&...__a) {
    auto *__new = new __ir_layer<_Layer>(__site, static_cast<_A &&>(__a)...);
    __slot.reset(__new);
    return *__new;
  }

  void __install(__jit &__j) {
    // A builder that is used again still has the callback of the time before.
    if (!__compiler)
      return;
    __allow_no_rtti();
    auto &__session = __j.getExecutionSession();
    auto &__top = __j.*&__access::InitHelperTransformLayer;
    bool __clones = __top->getCloneToNewContextOnEmit();
    // LLJIT.h leaves that layer's class incomplete. It has just the one base.
    using __base = __late<__orc::ObjectLayer, _State>;
    auto *__objects = new __object_layer<__base>(
        __session, reinterpret_cast<__base &>(__j.getObjTransformLayer()));
    auto &__compiles = __replace(__j.*&__access::CompileLayer, __session,
                                 *__objects, ::std::move(__compiler));
    __compiles.__owned_base.reset(__objects);
    auto &__transforms =
        __replace(__j.*&__access::TransformLayer, __session, __compiles);
    __replace(__top, __session, __transforms)
        .setCloneToNewContextOnEmit(__clones);

    // Otherwise all work is done in place, by the task that asks for it.
    if (__has_own_control || *__state.SupportConcurrentCompilation)
      __dispatcher_for<_State>::__wrap(
          __orc_parts::__dispatcher_slot(__session.getExecutorProcessControl()),
          __site, __has_own_control);
    __orc_parts::__set_call_through(__state, __session, __site, 0);
  }

  /// Has __install run just before a callback.
  template <class _Callback>
  static void __precede(_Callback &__slot, __pointer __self) {
    __slot = [__self, __own = ::std::move(__slot)](__jit &__j) mutable {
      __self->__install(__j);
      return __own(__j);
    };
  }

  static void __attach(_State &__state, void *__site) {
    __pointer __self(new __installer{__state, __site, __state.EPC || __state.ES,
                                     __state.CreateCompileFunction});
    __state.CreateCompileFunction = [__self](auto __machine) -> __result {
      // A copy, as the call destroys this closure.
      return __pointer(__self)->__keep_compiler(::std::move(__machine));
    };
    // No callback of the user's may see the layers that are to be replaced.
    if (__state.SetupProcessSymbolsJITDylib)
      return __precede(__state.SetupProcessSymbolsJITDylib, __self);
    if (!__state.PrePlatformSetup)
      __state.PrePlatformSetup = [](__jit &) {
        return ::llvm::Error::success();
      };
    __precede(__state.PrePlatformSetup, __self);
  }
};

} // namespace __orc_parts

/// Runs just before a builder's create(). The member is new in LLVM 19.
template <template <class, class, class> class _Setters, class _Jit,
          class _Builder, class _State>
auto __orc(void *__site, _Setters<_Jit, _Builder, _State> *__setters)
    -> decltype(void(&_State::SupportConcurrentCompilation)) {
  __orc_parts::__installer<_State>::__attach(
      *static_cast<_Builder *>(__setters), __site);
}

/// Runs just before the program asks for its dispatcher. It may well downcast
/// one of its own, so that one is given back for good.
template <class _Control>
auto __orc_dispatcher(void *, _Control *__control)
    -> decltype(void(&__late<::llvm::orc::LLJITBuilderState,
                             _Control>::SupportConcurrentCompilation)) {
  __orc_parts::__dispatcher_for<_Control>::__unwrap(
      __orc_parts::__dispatcher_slot(*__control));
}

} // namespace __tasktrail
#endif
