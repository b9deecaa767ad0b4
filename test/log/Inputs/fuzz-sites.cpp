// A libFuzzer target for the reader of site tables.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "reader/Decompress.cpp"
#include "reader/Input.cpp"
#include "reader/SiteTables.cpp"
// NOLINTEND(bugprone-suspicious-include)

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  SiteTables Tables;
  consumeError(Tables.readSection({Data, Size}, "fuzz"));
  for (const TableSite &Each : Tables.sites())
    if (Each.Rule.size() > Size || Each.At->File.size() > Size)
      abort();
  return 0;
}
