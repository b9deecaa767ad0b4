// Loads parsers, and stands between each one and the reader.

#include "parsers/Driver.h"
#include <dlfcn.h>
#include <stdexcept>

using namespace llvm;
using namespace tasktrail;

constexpr char ParserFailed[] = "parser_failed";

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
    return std::unique_ptr<Parser>(Entry->Create());
  } catch (const std::exception &Thrown) {
    return fileError(Path, Twine("its constructor threw: ") + Thrown.what());
  } catch (...) {
    return fileError(Path, "its constructor threw");
  }
}

void Driver::Slot::fail(const char *Cause) {
  Stopped = true;
  Records.problem(nullptr, ParserFailed,
                  "parser '" + Analysis.name() + "' failed: " + Cause);
}

template <class Call> void Driver::Slot::guarded(Call Step) {
  if (Stopped)
    return;
  try {
    Step();
  } catch (const std::exception &Thrown) {
    fail(Thrown.what());
  } catch (...) {
    fail("it threw something that is not a std::exception");
  }
}

void Driver::Slot::subscribe(std::string_view Kind, RecordHandler Handle) {
  if (!Starting)
    throw std::logic_error("records can be asked for only in start()");
  Records.subscribe(Kind,
                    [this, Handle = std::move(Handle)](const void *Given) {
                      guarded([&] { Handle(Given); });
                    });
}

void Driver::Slot::start() {
  Starting = true;
  guarded([&] { Analysis.start(*this); });
  Starting = false;
}

void Driver::Slot::finish() {
  guarded([&] {
    for (Output &Piece : Analysis.finish())
      Receive(std::move(Piece));
  });
  Stopped = true;
}

void Driver::add(Parser &Added, Receiver Receive) {
  Slots.emplace_back(Records, Added, std::move(Receive));
}

bool Driver::failed() const { return Records.problems().count(ParserFailed); }

Error Driver::run(Log &From) {
  for (Slot &Each : Slots)
    Each.start();
  if (Error Failed = From.read(Records))
    return Failed;
  for (Slot &Each : Slots)
    Each.finish();
  return Error::success();
}
