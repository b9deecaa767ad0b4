// A log names only shared libraries, and the sites that were reached. So the
// binaries are consulted too, where they are still the ones that ran: for a
// compiler that is linked in, and for a site that this run had no use for.

#include "reader/native/UnseenCompilers.h"
#include "internal/compilers.h"
#include "reader/Caveat.h"
#include "reader/SiteTables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

/// The contents of a binary's sections of one name, or nothing.
static StringRef sectionOf(const object::ObjectFile &File, StringRef Name) {
  for (const object::SectionRef &Section : File.sections())
    if (expectedToOptional(Section.getName()) == Name)
      return expectedToOptional(Section.getContents()).value_or("");
  return "";
}

/// A library of which the log has only the path, unless it has changed since.
static std::optional<object::OwningBinary<object::ObjectFile>>
openLoaded(StringRef Path, const records::Process &Proc) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status) ||
      uint64_t(Status.getLastModificationTime().time_since_epoch().count()) >
          Proc.StartUnixNs)
    return std::nullopt;
  return expectedToOptional(object::ObjectFile::createObjectFile(Path));
}

/// An engine of the user's own may stand for any compiler.
static bool mayTime(StringRef Engine, const KnownCompiler &Compiler) {
  auto Lists = [&](StringRef Engines) {
    return is_contained(split(Engines, ' '), Engine);
  };
  bool IsPreset = Lists("asmjit boost-regex llvm-passes lua pcre2 pcre2-jit "
                        "re2 regex sqlite") ||
                  any_of(KnownCompilers, [&](const KnownCompiler &Each) {
                    return Lists(Each.Engines);
                  });
  return !IsPreset || Lists(Compiler.Engines);
}

void native::deliverUnseenCompilers(const Catalog &Names, Sink &Into) {
  if (!Into.wants<Caveat>())
    return;
  std::vector<const KnownCompiler *> Unseen;
  for (std::string_view Path : Names.Loaded)
    if (const KnownCompiler *Known = compilerAt(Path))
      Unseen.push_back(Known);

  std::vector<object::OwningBinary<object::ObjectFile>> Files;
  for (const auto &[Number, Logged] : Names.modules().Entries)
    if (auto Opened = expectedToOptional(openAsLogged(Logged)))
      Files.push_back(std::move(*Opened));
  for (const auto &File : Files) {
    StringRef Symbols = sectionOf(*File.getBinary(), ".strtab");
    if (Symbols.empty())
      Symbols = sectionOf(*File.getBinary(), ".dynstr");
    for (const KnownCompiler &Each : KnownCompilers)
      if (!Each.Symbol.empty() && Symbols.contains(Each.Symbol))
        Unseen.push_back(&Each);
  }

  auto NoteEngine = [&](std::string_view Engine) {
    erase_if(Unseen,
             [&](const KnownCompiler *Each) { return mayTime(Engine, *Each); });
  };
  for (const auto &[Number, Reached] : Names.sites())
    if (Reached->Kind == SiteKind::Compile)
      NoteEngine(Reached->Rule);
  if (Unseen.empty())
    return;
  for (std::string_view Path : Names.Loaded)
    if (auto Opened = openLoaded(Path, *Names.Proc))
      Files.push_back(std::move(*Opened));
  SiteTables Tables;
  for (const auto &File : Files)
    consumeError(
        Tables.readSection(sectionOf(*File.getBinary(), SiteSectionName), ""));
  for (const TableSite &Each : Tables.sites())
    if (Each.Kind == SiteKind::Compile && !Each.Skipped)
      NoteEngine(Each.Rule);

  std::set<StringRef> Compilers;
  for (const KnownCompiler *Each : Unseen)
    Compilers.insert(Each->Name);
  if (!Compilers.empty())
    Into.channel<Caveat>()(
        {Names.Proc, "compiles_not_seen",
         "the program has loaded " + join(Compilers, " and ") +
             " and has no compile site for that, so those compiles are not "
             "seen; a `compiles` rule can name the calls that compile",
         /*LowerBounds=*/"",
         "*.compile_ns *.compile_share *.compile_count *.*_compile_ns "
         "compiles.*"});
}
