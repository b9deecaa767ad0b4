// A parser that is bundled with the report. Beyond what any parser may return,
// it can show blocks and raise findings.

#ifndef TASKTRAIL_REPORT_SECTIONS_PART_H
#define TASKTRAIL_REPORT_SECTIONS_PART_H

#include "reader/Registered.h"
#include "report/sections/Block.h"
#include "llvm/ADT/StringRef.h"
#include <memory>

namespace tasktrail::report {

/// Blocks are shown by ascending order, and so are the sections that hold them.
struct Place {
  const char *Section;
  unsigned Order;
};

/// The first screen has figures at 0 and the findings at 1.
constexpr Place overview(unsigned Order) { return {"Overview", Order}; }

/// Something that needs attention.
struct Finding {
  /// Incomplete is an error that casts doubt on the rest of the report.
  enum class Level : uint8_t { Incomplete, Error, Warning, Note, Good };
  Level Weight;
  std::string Headline;
  /// Where to read more, if anywhere.
  std::string Address = {};
  std::vector<std::string> Lines = {};

  /// Keeps the first few.
  void addLine(std::string Line) {
    constexpr size_t MostLines = 3;
    if (Lines.size() < MostLines)
      Lines.push_back(std::move(Line));
  }
};

struct Presentation {
  std::vector<std::pair<Place, Value>> Blocks;
  std::vector<Finding> Findings;
  /// What the report is of.
  std::string Subject;
};

class Part : public Parser {
public:
  std::vector<Output> finish() final {
    present();
    return {};
  }

  Presentation Result;

protected:
  /// After the last record.
  virtual void present() = 0;

  void show(Place At, Block &Shown) {
    Result.Blocks.emplace_back(At, Shown.take());
  }
  void show(Place At, Block &&Shown) { show(At, Shown); }
  void raise(Finding Found) { Result.Findings.push_back(std::move(Found)); }
};

/// Add one with a static `Registered<PartEntry>`.
struct PartEntry {
  llvm::StringRef Name;
  std::unique_ptr<Part> (*Create)();
};

template <class T> std::unique_ptr<Part> makePart() {
  return std::make_unique<T>();
}

/// A name that is safe in a folder and in an address. Names that differ stay
/// different, and a safe name stays as it is.
std::string safeFileName(std::string_view Name);
/// Where a parser's File goes, from the report's folder.
std::string pathOfFile(std::string_view ParserName, std::string_view FileName);

} // namespace tasktrail::report

#endif
