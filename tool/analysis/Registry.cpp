// Naming a registration's callers reads debug information, so it is done in a
// field, which is read only for the rows that may be printed.

#include "analysis/Registry.h"
#include "analysis/Display.h"
#include "internal/selection.h"
#include "llvm/Support/Path.h"

using namespace tasktrail;
using records::Duplicate;
using records::Registration;

bool tasktrail::matchesKey(std::string_view Pattern, std::string_view Key) {
  return Pattern == Key || selection::matchGlob(Pattern, Key);
}

/// GoogleTest prints an instance of the TEST_P `Suite.Name` as
/// `Prefix/Suite.Name/0`, perhaps followed by its parameter.
static bool namesGoogleTest(llvm::StringRef Printed, std::string_view Key) {
  Printed = Printed.take_until([](char C) { return C == ',' || C == ' '; });
  auto [Suite, Name] = Printed.split('.');
  Suite = Suite.substr(Suite.rfind('/') + 1);
  return matchesKey(Printed, Key) ||
         (!Suite.contains('*') &&
          matchesKey((Suite + "." + Name.split('/').first).str(), Key));
}

bool tasktrail::namesKey(std::string_view Pattern, std::string_view Registry,
                         std::string_view Key) {
  return matchesKey(Pattern, Key) ||
         (Registry == "googletest" && namesGoogleTest(Pattern, Key));
}

std::string tasktrail::displayKey(const Registration &Of) {
  if (!Of.Key)
    return "(null)";
  constexpr size_t ShownOfCut = 40;
  if (Of.KeyCut)
    return std::string(Of.Key->substr(0, ShownOfCut)) + "... (cut)";
  return Of.Key->empty() ? "\"\"" : std::string(*Of.Key);
}

namespace {

constexpr auto Scripts = Audience::Scripts, People = Audience::People;

Value callersOf(const Registration &Of) {
  Value::List Callers;
  if (Of.Callers)
    for (const records::Site &Frame : Of.Callers->frames())
      Callers.emplace_back(&Frame);
  return Callers;
}

Value objectOf(const Registration &Of) {
  if (!Of.At || Of.At->Object.empty())
    return {};
  return llvm::sys::path::filename(Of.At->Object).str();
}

Value instanceOf(const Registration &Of) {
  return Of.Instance ? Of.Instance : Value();
}

/// The site, and its nearest caller where that has a line.
Value originOf(const Registration &Of) {
  if (!Of.At)
    return {};
  std::string Text = displaySite(*Of.At);
  if (Of.Callers && !Of.Callers->frames().empty())
    if (const records::Site &Caller = Of.Callers->frames().front(); Caller.Line)
      Text += ", called from " + displayLocation(Caller);
  return Text;
}

class Registrations final : public Listing<Registration> {
public:
  Registrations(ListingOptions Options, RegistrationFilter Wanted)
      : Listing("registrations", std::move(Options)),
        Wanted(std::move(Wanted)) {
    auto State = [](const Registration &Of) { return stateName(Of.Final); };
    auto UnusualState = [=](const Registration &Of) {
      return Of.Final == Registration::State::Active ? Value() : State(Of);
    };
    field("registry", &Registration::Registry);
    field("key", &Registration::Key, Scripts);
    field("key", displayKey, People);
    field("state", State, Scripts);
    field("site", &Registration::At, Scripts);
    field("site", originOf, People);
    field("object", objectOf, People);
    field("state", UnusualState, People);
    field("callers", callersOf, Scripts);
    field("task", &Registration::Task, Scripts);
    field("job", &Registration::Job);
    processFields();
    field("instance", instanceOf);
    field("key_cut", &Registration::KeyCut, Scripts);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Registration>([this](const Registration &Given) {
      if (Wanted(Given))
        add(Given);
    });
  }

  RegistrationFilter Wanted;
};

/// The second add, as a record, and the first beside it.
struct Collision : Registration {
  Registration First;
  Duplicate::Winner Kept;
};

/// Names the object too: if one source line is linked into two libraries,
/// nothing else tells its two adds apart.
Value sideOf(const Registration &Of) {
  if (!Of.At)
    return {};
  return displaySite(*Of.At) + " (" + display(objectOf(Of), {}) + ")";
}

class Duplicates final : public Listing<Collision> {
public:
  Duplicates(ListingOptions Options, RegistrationFilter Wanted)
      : Listing("duplicates", std::move(Options)), Wanted(std::move(Wanted)) {
    field("registry", &Collision::Registry);
    field("key", &Collision::Key, Scripts);
    field("key", displayKey, People);
    field("first", [](const Collision &Of) { return Of.First.At; }, Scripts);
    field(
        "first", [](const Collision &Of) { return sideOf(Of.First); }, People);
    field("second", &Collision::At, Scripts);
    field("second", sideOf, People);
    field("winner", [](const Collision &Of) { return winnerName(Of.Kept); });
    processFields();
    field("instance", instanceOf);
    field("key_cut", &Collision::KeyCut, Scripts);
  }

private:
  void subscribe(ParserContext &Context) override {
    Context.on<Duplicate>([this](const Duplicate &Given) {
      if (Wanted(Given.Second))
        add({Given.Second, Given.First, Given.Kept});
    });
  }

  RegistrationFilter Wanted;
};

} // namespace

std::unique_ptr<ListingBase>
tasktrail::listRegistrations(ListingOptions Options,
                             RegistrationFilter Wanted) {
  return std::make_unique<Registrations>(std::move(Options), std::move(Wanted));
}

std::unique_ptr<ListingBase>
tasktrail::listDuplicates(ListingOptions Options, RegistrationFilter Wanted) {
  return std::make_unique<Duplicates>(std::move(Options), std::move(Wanted));
}
