// A libFuzzer target for the native reader. It includes the reader's sources,
// since one instrumented compile is much quicker than ten.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "reader/CallStubs.cpp"
#include "reader/Caveat.cpp"
#include "reader/Decompress.cpp"
#include "reader/Input.cpp"
#include "reader/Joins.cpp"
#include "reader/Selection.cpp"
#include "reader/Sink.cpp"
#include "reader/SiteTables.cpp"
#include "reader/Symbolizer.cpp"
#include "support/Spill.cpp"
#include "support/TempFile.cpp"
// The test lists those of reader/native.
#include "native-sources.h"
// NOLINTEND(bugprone-suspicious-include)

/// Makes each chunk's header valid and unsealed, so mutations reach the
/// records.
static void passChecksums(std::string &Bytes) {
  for (size_t At = 0; At + sizeof(ChunkHeader) <= Bytes.size();
       At += ChunkAlignment) {
    ChunkHeader Header;
    std::memcpy(&Header, &Bytes[At], sizeof(Header));
    if (Header.Magic != ChunkMagic)
      continue;
    ChunkHeader Checked = Header;
    Checked.Sequence = Header.HeaderSize ? Header.Sequence : 0;
    Header.HeaderChecksum = Checked.checksumOfFixedPart();
    Header.Seal = 0;
    std::memcpy(&Bytes[At], &Header, sizeof(Header));
  }
}

static void checkTimes(const records::Times &Of) {
  if (Of.CompileNs + Of.CompileWaitNs > Of.RunNs)
    abort();
}

static void readAll(StringRef Bytes) {
  Sink Into;
  for (const char *Kind :
       {"registration", "duplicate", "spawn", "slice", "running_task", "stage",
        "compile", "sample", "event", "artifact", "counter_name", "other"})
    Into.subscribe(Kind, [](const void *) {}, /*KeepsPointers=*/true);
  Into.watch<records::Task>(checkTimes);
  Into.watch<records::Job>(checkTimes);
  consumeError(readLog(*Input::inMemory("fuzz", Bytes), Into));
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Bytes(Data, Size);
  readAll(Bytes);
  passChecksums(Bytes);
  readAll(Bytes);
  return 0;
}
