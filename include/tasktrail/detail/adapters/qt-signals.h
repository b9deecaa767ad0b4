// Makes a queued slot of Qt 6 a task of whoever emitted the signal.
//
// The emission happens inside Qt. But Qt copies a queued signal's arguments
// into the event, on the emitting thread, by a list of types that connect() may
// supply. So the list gets one more type, a ticket, whose constructor spawns
// the task and ignores what it is to copy. The slot's proxy enters that task.
//
// A direct call has no ticket, and runs as part of whoever emits. It is known
// by its arguments, which are in the signal's frame, a few calls up the same
// stack.
//
// Qt reads the address of the ticket's original from one word past the signal's
// arguments. That is harmless, unless Qt itself was built with a sanitizer.
#if !__has_feature(address_sanitizer) &&                                       \
    !__has_feature(hwaddress_sanitizer) && !__has_feature(memory_sanitizer)

namespace __tasktrail {
namespace __qt {

[[gnu::__visibility__("default")]] unsigned __consume(const void *) noexcept
    __asm__("__tasktrail_consume_object");
[[gnu::__visibility__("default")]] void __forget(const void *) noexcept
    __asm__("__tasktrail_forget_object");

struct __emitted {
  unsigned __mark = 0;

  __emitted(int __ticket, void **__arguments) noexcept {
    auto __distance =
        reinterpret_cast<unsigned long>(__arguments) -
        reinterpret_cast<unsigned long>(__builtin_frame_address(0));
    if (__on && __distance > 16384)
      __mark = __consume(__arguments[__ticket]);
  }
  ~__emitted() {
    if (__mark)
      __exit(__mark);
  }
};

/// The user's call of connect() that this thread is in.
[[gnu::__visibility__("default")]] inline void *&__connecting() noexcept {
  static thread_local void *__site;
  return __site;
}

/// The types of a signal's arguments, then a ticket's and a 0.
struct __types {
  static constexpr int __most = 22;
  int __count = 0;
  int __ids[__most + 2] = {};
};

/// Does what Qt would at the first queued emission, from moc's tables. False if
/// Qt does not know a type yet.
template <class _Meta>
bool __read_types(const _Meta *__class, void **__signal, __types &__found) {
  using __type = __late<::QMetaType, _Meta>;
  int __index = -1;
  void *__query[] = {&__index, __signal};
  for (; __class; __class = __class->superClass())
    if (__class->static_metacall(_Meta::IndexOfMethod, 0, __query),
        __index >= 0)
      break;
  enum { __revision = 0, __methods = 5 };
  enum { __argument_count = 1, __parameters = 2, __first_type = 5, __size = 6 };
  if (!__class || __class->d.data[__revision] < 9 ||
      __class->d.data[__revision] > 13)
    return false;
  const auto &__moc = __class->d;
  const unsigned *__method =
      __moc.data + __moc.data[__methods] + __size * __index;
  __found.__count = __method[__argument_count];
  if (__found.__count > __types::__most)
    return false;
  for (int __i = 0; __i != __found.__count; ++__i) {
    // The result's type comes first. One that is not built in has a name.
    constexpr unsigned __has_name = 0x80000000;
    unsigned __spelled = __moc.data[__method[__parameters] + 1 + __i];
    __type __known(__moc.metaTypes[__method[__first_type] + 1 + __i]);
    bool __is_pointer = false;
    if (!__known.isValid() && __spelled & __has_name) {
      const unsigned *__text = __moc.stringdata + 2 * (__spelled - __has_name);
      const char *__name =
          reinterpret_cast<const char *>(__moc.stringdata) + __text[0];
      __is_pointer = __name[__text[1] - 1] == '*';
      __known = __type::fromName(__name);
    } else if (!__known.isValid()) {
      __known = __type(__spelled);
    }
    __is_pointer |= bool(__known.flags() & __type::IsPointer);
    if (!(__found.__ids[__i] =
              __is_pointer ? int(__type::VoidStar) : __known.id()))
      return false;
  }
  return true;
}

/// A ticket's type, which knows its site, and the list that it ends. These are
/// never freed, as Qt may read the list while a connection is being destroyed.
template <class _Meta> struct __ticket {
  using __type = __late<::QMetaType, _Meta>;
  using __interface =
      __remove_const(__remove_pointer(__decay(decltype(*__declval<_Meta>()
                                                            .d.metaTypes))));

  __interface __described;
  void *__site;
  __types __list;
  __ticket *__next;
  char __name[40];

  static void __issue(const __interface *__self, void *__at) {
    if (__on)
      __spawn_object(reinterpret_cast<const __ticket *>(__self)->__site, 0,
                     __at);
  }

  void __register() {
    __builtin_snprintf(__name, sizeof __name, "tasktrail_ticket_%p",
                       static_cast<void *>(this));
    __described.size = __described.alignment = 1;
    __described.flags = __type::NeedsConstruction | __type::NeedsDestruction;
    __described.name = __name;
    __described.defaultCtr = __issue;
    __described.copyCtr = [](const __interface *__self, void *__at,
                             const void *) { __issue(__self, __at); };
    __described.dtor = [](const __interface *, void *__at) { __forget(__at); };
    __list.__ids[__list.__count] = __type(&__described).id();
  }

  static const int *__list_for(void *__site, const __types &__given) {
    static __ticket *__buckets[251];
    __ticket **__first =
        __buckets + reinterpret_cast<unsigned long>(__site) % 251;
    __ticket *__head = __atomic_load_n(__first, /*acquire*/ 2);
    for (__ticket *__each = __head; __each; __each = __each->__next)
      if (__each->__site == __site &&
          __each->__list.__count == __given.__count &&
          !__builtin_memcmp(__each->__list.__ids, __given.__ids,
                            __given.__count * sizeof(int)))
        return __each->__list.__ids;
    auto *__new = new __ticket{{}, __site, __given, __head};
    __new->__register();
    while (!__atomic_compare_exchange_n(__first, &__new->__next, __new, false,
                                        /*release*/ 3, /*relaxed*/ 0))
      continue;
    return __new->__list.__ids;
  }
};

} // namespace __qt

template <class... _A> void __qt_connecting(void *__site, const _A &...) {
  __qt::__connecting() = __site;
}

template <class _Object, class _Slot, class _Kind, class _Meta>
void __qt_connect(void *__site, const _Object *, void **__signal,
                  const _Object *, void **, _Slot *&__slot, _Kind __kind,
                  const int *&__list, const _Meta *__class) {
  if (__qt::__connecting())
    __site = __qt::__connecting();
  __qt::__connecting() = nullptr;
  // A blocking connection copies no arguments.
  int __how = __kind & ~(_Kind::UniqueConnection | _Kind::SingleShotConnection);
  __qt::__types __given;
  if ((__how != _Kind::AutoConnection && __how != _Kind::QueuedConnection) ||
      !__signal || !__slot)
    return;
  if (!__list && !__qt::__read_types(__class, __signal, __given))
    return;
  for (; __list && __list[__given.__count]; ++__given.__count) {
    if (__given.__count == __given.__most)
      return;
    __given.__ids[__given.__count] = __list[__given.__count];
  }
  const int *__longer = __qt::__ticket<_Meta>::__list_for(__site, __given);
  __slot = new __qt::__proxy<_Slot, int, __qt::__emitted>(__slot,
                                                          1 + __given.__count);
  __list = __longer;
}

} // namespace __tasktrail
#endif
