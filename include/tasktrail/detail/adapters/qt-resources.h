// The paths of the files in one of rcc's trees. The code that rcc writes
// includes no header, so this is compiled in ahead of it.
//
// A node is the offset of its name (4 bytes), flags (2) and, for a folder, how
// many children it has (4) and the number of the first (4). A name is its
// length (2), a hash (4) and UTF-16. All of it is big-endian.

namespace __tasktrail {

struct __qt_tree {
  const unsigned char *__nodes, *__names;
  unsigned __node_size;
  char __path[4096];

  static unsigned __read(const unsigned char *__at, int __bytes) {
    return __bytes ? __read(__at, __bytes - 1) << 8 | __at[__bytes - 1] : 0;
  }

  /// Puts a name after the first __size bytes of the path, as UTF-8, and
  /// returns the new size. What does not fit is left out.
  unsigned __append(unsigned __size, const unsigned char *__name) {
    auto __put = [&](unsigned __byte) {
      if (__size != sizeof __path)
        __path[__size++] = static_cast<char>(__byte);
    };
    __put('/');
    const unsigned char *__end = __name + 6 + 2 * __read(__name, 2);
    for (__name += 6; __name < __end; __name += 2) {
      unsigned __code = __read(__name, 2);
      if (__code >> 10 == 0x36 && __name + 2 < __end)
        __code = 0x10000 +
                 ((__code & 0x3ff) << 10 | (__read(__name += 2, 2) & 0x3ff));
      int __more = (__code >= 0x80) + (__code >= 0x800) + (__code >= 0x10000);
      __put(__more ? 0xff80 >> __more | __code >> 6 * __more : __code);
      while (__more--)
        __put(0x80 | (__code >> 6 * __more & 0x3f));
    }
    return __size;
  }

  void __list(const unsigned char *__folder, unsigned __size) {
    constexpr unsigned __is_folder = 2;
    const unsigned char *__first =
        __nodes + __node_size * __read(__folder + 10, 4);
    const unsigned char *__end =
        __first + __node_size * __read(__folder + 6, 4);
    for (auto *__node = __first; __node != __end; __node += __node_size) {
      unsigned __longer = __append(__size, __names + __read(__node, 4));
      if (__read(__node + 4, 2) & __is_folder)
        __list(__node, __longer);
      // A file has a node for each of its languages.
      else if (__node == __first ||
               __read(__node, 4) != __read(__node - __node_size, 4))
        __text(__role_alias, __path, __longer);
    }
  }
};

/// Q_INIT_RESOURCE registers a tree again, which Qt ignores. This is static
/// since rcc writes each tree to a file of its own.
static inline unsigned __qt_resources(int __version,
                                      const unsigned char *__nodes,
                                      const unsigned char *__names,
                                      const unsigned char *) {
  static const void *__latest;
  if (__version < 1 || __version > 3 || !__nodes ||
      !__qt_tree::__read(__nodes + 6, 4) ||
      __atomic_exchange_n(&__latest, __nodes, /*relaxed*/ 0) == __nodes)
    return 0;
  unsigned __values = __begin_values();
  if (__values)
    __qt_tree{__nodes, __names, __version == 1 ? 14u : 22u, ":"}.__list(__nodes,
                                                                        1);
  return __values;
}

} // namespace __tasktrail
