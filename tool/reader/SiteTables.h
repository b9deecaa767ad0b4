// Reads the site tables out of objects, archives, binaries and bitcode.

#ifndef TASKTRAIL_READER_SITETABLES_H
#define TASKTRAIL_READER_SITETABLES_H

#include "internal/site_table.h"
#include "tasktrail/records.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/StringSaver.h"
#include <deque>
#include <set>

namespace tasktrail {

enum class Container : uint8_t { Object, Archive, Linked };

struct TableSite {
  SiteKind Kind = SiteKind::Add;
  std::string_view Rule;
  std::optional<std::string_view> Key, Skipped;
  /// Its Object is the file, or a member as in "libx.a(y.o)".
  const records::Site *At = nullptr;
  /// The path as the user gave it, and the kind of file.
  std::string_view Path;
  Container In = Container::Object;
};

const char *siteKindName(SiteKind Kind);

/// Owns the text that its sites point to.
class SiteTables {
public:
  /// Adds the sites of a file. A site that inline functions have repeated in
  /// one object is added once.
  llvm::Error readFile(llvm::StringRef Path);
  /// The same for a section's bytes.
  llvm::Error readSection(llvm::StringRef Bytes, llvm::StringRef Object);

  llvm::ArrayRef<TableSite> sites() const { return Sites; }

private:
  llvm::Error readContents(llvm::MemoryBufferRef Contents,
                           llvm::StringRef Name);
  llvm::Error readArchive(llvm::MemoryBufferRef Contents);
  llvm::Error readObject(llvm::MemoryBufferRef Contents, llvm::StringRef Name);
  llvm::Error readBitcode(llvm::MemoryBufferRef Contents, llvm::StringRef Name);
  bool readRecord(llvm::StringRef Rest, llvm::StringRef Object);

  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Strings{Arena};
  std::deque<records::Site> Places;
  std::vector<TableSite> Sites;
  /// The numbers of each site, and the addresses of its saved texts.
  std::set<std::array<uintptr_t, 10>> Seen;
  std::string_view Path;
  Container In = Container::Object;
};

} // namespace tasktrail

#endif
