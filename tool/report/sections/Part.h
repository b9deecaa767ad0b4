// A parser that is bundled with the report. Beyond what any parser may return,
// it can show blocks and raise findings.

#ifndef TASKTRAIL_REPORT_SECTIONS_PART_H
#define TASKTRAIL_REPORT_SECTIONS_PART_H

#include "analysis/Analysis.h"
#include "analysis/Listing.h"
#include "reader/Registered.h"
#include "report/data/Store.h"
#include "report/sections/Block.h"
#include "llvm/ADT/StringRef.h"
#include <list>
#include <memory>

namespace tasktrail::report {

/// Blocks are shown by ascending order, and so are the sections that hold them.
struct Place {
  const char *Section;
  unsigned Order;
};

/// The first screen has figures at 0 and the findings at 1.
constexpr Place overview(unsigned Order) { return {"Overview", Order}; }

/// The page of each job, on which a stored table shows only that job's rows.
constexpr std::string_view JobPageName = "Job";
constexpr Place jobPage(unsigned Order) { return {JobPageName.data(), Order}; }

/// Something that needs attention.
struct Finding {
  /// Incomplete is an error that casts doubt on the rest of the report.
  enum class Level : uint8_t { Incomplete, Error, Warning, Note, Good };
  Level Weight;
  std::string Headline;
  /// Where to read more, if anywhere.
  std::string Address = {};
  /// Text or links.
  Value::List Lines = {};

  /// Only the first few lines are kept.
  bool hasRoom() const { return Lines.size() < 3; }
  void addLine(Value Line) {
    if (hasRoom())
      Lines.push_back(std::move(Line));
  }
};

struct Presentation {
  std::vector<std::pair<Place, Value>> Blocks;
  std::vector<Finding> Findings;
  /// What the report is of.
  std::string Subject;
  /// Records were lost, so every page warns of it.
  bool IsDamaged = false;
  /// Only a selection of the log was read.
  bool IsSelection = false;
};

/// What all parts write to while the log is read.
struct Storage {
  explicit Storage(Folder &Target) : Stored(Target) {}
  Data Stored;
  Store JobBlocks{Stored, "job blocks", {"process job order block", 2}};
};

/// A row of a listing.
class ListedRow {
public:
  ListedRow(const Table &Of, const std::vector<Value> &Cells)
      : Of(Of), Cells(Cells) {}
  /// By the name that --format=jsonl gives it. Null if there is no such field.
  const Value &operator[](std::string_view Field) const;
  /// These give 0, empty text or null for a field of another type.
  int64_t number(std::string_view Field) const;
  std::string_view text(std::string_view Field) const;
  const records::Site *site(std::string_view Field) const;

private:
  const Table &Of;
  const std::vector<Value> &Cells;
};

class Part : public Analysis {
public:
  explicit Part(Storage &Into)
      : Stored(Into.Stored), JobBlocks(Into.JobBlocks) {}
  std::vector<Output> finish() final;

  Presentation Result;

protected:
  /// After the last record, and after the last row of each listing.
  virtual void present() = 0;

  /// Runs a command's listing over the same records. So a figure that the
  /// report shows is the command's own, and is not computed a second time.
  void follow(ParserContext &Context, std::unique_ptr<ListingBase> Listing,
              std::function<void(const ListedRow &)> Receive);

  void show(Place At, Block Shown) {
    Result.Blocks.emplace_back(At, Shown.set("order", At.Order).take());
  }
  /// On the page of this job alone, among the blocks at jobPage().
  void showForJob(records::Id Job, unsigned Order, Block Shown) {
    JobBlocks.add(Job, Order, Shown.take());
  }
  void raise(Finding Found) { Result.Findings.push_back(std::move(Found)); }

  Data &Stored;

private:
  struct Followed final : ParserContext {
    void emit(Output Piece) override;
    void subscribe(std::string_view Kind, RecordHandler Handle) override {
      Outer->subscribe(Kind, std::move(Handle));
    }
    ParserContext *Outer = nullptr;
    std::unique_ptr<ListingBase> Listing;
    std::function<void(const ListedRow &)> Receive;
  };

  Store &JobBlocks;
  std::list<Followed> Listings;
};

/// Add one with a static `Registered<PartEntry>`.
struct PartEntry {
  llvm::StringRef Name;
  std::unique_ptr<Part> (*Create)(Storage &);
};

template <class T> std::unique_ptr<Part> makePart(Storage &Into) {
  return std::make_unique<T>(Into);
}

/// A name that is safe in a folder and in an address. Names that differ stay
/// different, and a safe name stays as it is.
std::string safeFileName(std::string_view Name);
/// Where a parser's File goes, from the report's folder.
std::string pathOfFile(std::string_view ParserName, std::string_view FileName);

} // namespace tasktrail::report

#endif
