// Cuts TORCH_TRACE text into entries: a record's line and the payload lines
// after it.
//
// Logs are often captured from a terminal, so other output may lie anywhere,
// even inside a payload, and the lines of several ranks may alternate. Each
// rank that a prefix names therefore has an entry of its own in the making,
// which ends at that rank's next record.

#ifndef TASKTRAIL_READER_TORCH_SCANNER_H
#define TASKTRAIL_READER_TORCH_SCANNER_H

#include "reader/Input.h"
#include "reader/torch/LineHeader.h"
#include "llvm/ADT/SmallString.h"
#include <functional>
#include <map>
#include <string>

namespace tasktrail::torch {

/// The bytes that hold an entry, or several that follow each other.
struct Extent {
  uint64_t Begin = 0, End = 0;
  /// The number of the line at Begin.
  uint64_t Line = 1;
  /// The rank in the launcher's prefix. Other ranks' lines may lie between.
  std::optional<int> Rank;
};

struct Entry : Extent {
  Stamp Time;
  uint64_t Writer = 0;
  /// Empty if the line is a record whose header is damaged or cut.
  std::string Json;
  /// The lines after it that start with a tab, each ending in a newline.
  llvm::SmallString<0> Payload;
  /// The input ended in the middle of this entry's last line.
  bool Cut = false;
};

enum class Payloads : bool { Skip, Keep };

class Scanner {
public:
  Scanner(const Extent &From, Payloads Wanted,
          std::function<void(Entry &)> Deliver)
      : Wanted(Wanted), Deliver(std::move(Deliver)), LineEnd(From.Begin),
        LineNumber(From.Line - 1) {}

  /// Takes the next bytes, which may end anywhere.
  void feed(llvm::StringRef Bytes);
  void finish();

  /// Whether the entry in these bytes has all of its payload. Without this, a
  /// record inside a payload's line is always taken for a quotation.
  std::function<bool(const Extent &)> IsWhole;

private:
  struct Draft {
    Entry Value;
    bool Open = false;
    /// What the capture put at the end of the record's line, and so of all.
    std::string Suffix;
    size_t PrefixSize = 0;
    /// Its payload quotes a record, and so is not asked about again.
    bool Quotes = false;

    void append(llvm::StringRef PayloadLine);
  };

  size_t scanPlainPayload(llvm::StringRef Bytes);
  size_t findSeam(llvm::StringRef Line);
  void scanLine(llvm::StringRef Line, bool Cut);
  void sortLine(llvm::StringRef Line, bool Cut);
  Draft *ownerOfPayloadLine(llvm::StringRef Prefix);
  void begin(const LineHeader &Header, bool Cut);
  void end(Draft &Done);

  Payloads Wanted;
  std::function<void(Entry &)> Deliver;
  std::map<std::optional<int>, Draft> Drafts;
  Draft *Latest = nullptr;
  std::string PartialLine;
  uint64_t LineBegin = 0, LineEnd, LineNumber;
};

/// Scans part of a file, and tells Progress how many more bytes are done.
void scan(Input &File, const Extent &Part, Payloads Wanted,
          std::function<void(Entry &)> Deliver,
          llvm::function_ref<void(size_t)> Progress);

/// Makes an entry's payload the text that has this MD5, by dropping what a
/// capture added. If there is no such text, leaves it whole and returns false.
bool verifyPayload(llvm::SmallString<0> &Payload, llvm::StringRef Checksum);

} // namespace tasktrail::torch

#endif
