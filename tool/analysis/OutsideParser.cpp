// Checks that a library fits this program, and contains its faults: a failed
// assertion or a bad pointer in a new parser should not cost the whole report.

#include "analysis/OutsideParser.h"
#include "reader/Input.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <cstring>
#include <dlfcn.h>
#include <stdexcept>

using namespace llvm;
using namespace tasktrail;

namespace {

class OutsideParser final : public Parser, private ParserContext {
public:
  explicit OutsideParser(const ParserEntry &Entry) {
    CrashRecoveryContext::Enable();
    contained([&] {
      Inner = Entry.Create();
      Name = Inner->name();
    });
  }
  ~OutsideParser() override {
    if (!Crashed)
      CrashRecoveryContext().RunSafely([&] { delete Inner; });
  }

  std::string name() const override { return Name; }
  void start(ParserContext &Context) override {
    Outer = &Context;
    contained([&] { Inner->start(*this); });
  }
  std::vector<Output> finish() override {
    std::vector<Output> Outputs;
    contained([&] { Outputs = Inner->finish(); });
    return Outputs;
  }

private:
  void emit(Output Piece) override { Outer->emit(std::move(Piece)); }
  void subscribe(std::string_view Kind,
                 std::function<void(const void *)> Handle) override {
    Outer->subscribe(Kind,
                     [this, Handle = std::move(Handle)](const void *Given) {
                       contained([&] { Handle(Given); });
                     });
  }

  void contained(function_ref<void()> Step) {
    // An exception must not pass through LLVM's frames.
    std::exception_ptr Thrown;
    CrashRecoveryContext Recovery;
    Crashed = !Recovery.RunSafely([&] {
      try {
        Step();
      } catch (...) {
        Thrown = std::current_exception();
      }
    });
    if (Crashed)
      throw std::runtime_error(std::string("it crashed: ") +
                               strsignal(Recovery.RetCode - 128));
    if (Thrown)
      std::rethrow_exception(Thrown);
  }

  Parser *Inner = nullptr;
  ParserContext *Outer = nullptr;
  std::string Name;
  bool Crashed = false;
};

} // namespace

Expected<std::unique_ptr<Parser>> tasktrail::loadParser(StringRef Path) {
  // Without a slash, dlopen would search the system's folders instead.
  std::string Name = (Path.contains('/') ? "" : "./") + Path.str();
  void *Library = dlopen(Name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!Library) {
    StringRef Cause = dlerror();
    Cause.consume_front(Name + ": ");
    return fileError(Path, Cause);
  }
  const auto *Entry =
      static_cast<const ParserEntry *>(dlsym(Library, "tasktrail_parser"));
  if (!Entry)
    return fileError(Path, "not a parser: it does not use TASKTRAIL_PARSER");
  if (Entry->Version != ParserInterfaceVersion)
    return fileError(Path, "built for version " + Twine(Entry->Version) +
                               " of the parser interface, not " +
                               Twine(ParserInterfaceVersion) + "; rebuild it");
  if (StringRef(Entry->Library) != ParserLibrary)
    return fileError(Path, Twine("built with ") + Entry->Library +
                               "; rebuild it with " + ParserLibrary);
  try {
    return std::make_unique<OutsideParser>(*Entry);
  } catch (const std::exception &Thrown) {
    return fileError(Path, Twine("its constructor failed: ") + Thrown.what());
  } catch (...) {
    return fileError(Path, "its constructor threw");
  }
}
