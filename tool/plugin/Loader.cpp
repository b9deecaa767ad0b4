// The file that -fplugin names. It loads the module built for this Clang.
//
// Clang has no stable ABI, and a module built for another major version may
// load without complaint and then corrupt memory. This file uses nothing of
// Clang's but its version text, so it loads into any compiler and can say so.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <unistd.h>

#include "ModuleDigest.h"

/// Compiler caches hash this file alone, so it must change with the module.
[[gnu::used, gnu::retain]] static const char Digest[] = TASKTRAIL_MODULE_DIGEST;

[[noreturn]] static void fail(const std::string &Message) {
  std::fprintf(stderr, "tasktrail: error: %s\n", Message.c_str());
  _exit(1);
}

/// 0 if the host is not Clang.
static int hostMajorVersion() {
  using Getter = std::string (*)();
  void *Symbol = dlsym(RTLD_DEFAULT, "_ZN5clang19getClangFullVersionB5cxx11Ev");
  if (!Symbol)
    return 0;
  std::string Text = reinterpret_cast<Getter>(Symbol)();
  size_t Number = Text.find_first_of("0123456789", Text.find("clang version"));
  return Number == std::string::npos ? 0 : std::stoi(Text.substr(Number));
}

static std::string ownFolder() {
  Dl_info Self;
  char *Resolved =
      dladdr(Digest, &Self) ? realpath(Self.dli_fname, nullptr) : nullptr;
  if (!Resolved)
    fail("cannot tell where the plugin was loaded from");
  std::string Path = Resolved;
  std::free(Resolved);
  return Path.substr(0, Path.rfind('/'));
}

[[gnu::constructor]] static void loadModule() {
  int Major = hostMajorVersion();
  std::string Module =
      ownFolder() + "/tasktrail-clang" + std::to_string(Major) + ".so";
  if (access(Module.c_str(), F_OK) != 0)
    fail("this plugin was built for Clang " +
         std::to_string(TASKTRAIL_CLANG_MAJOR) + ", but the compiler is " +
         (Major ? "Clang " + std::to_string(Major) : "not Clang") +
         "; use the one that 'tasktrail flags --compiler' prints");
  if (!dlopen(Module.c_str(), RTLD_LAZY | RTLD_LOCAL))
    fail(dlerror());
}
