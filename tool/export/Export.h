// An export is a parser whose one output is a file, handed over in pieces.

#ifndef TASKTRAIL_EXPORT_EXPORT_H
#define TASKTRAIL_EXPORT_EXPORT_H

#include "analysis/stacks/SampledStacks.h"
#include "reader/Registered.h"
#include "llvm/ADT/StringRef.h"
#include <set>

namespace tasktrail {

/// Chooses samples by --stage and --job, and notes what there was to choose.
class SampleFilter {
public:
  bool admits(const SampledStack &Stack);

  /// Lists as the options `stages` and `jobs` take; empty for all.
  std::string Stages, Jobs;
  std::set<std::string> SeenStages, SeenJobs;
  bool AdmittedAny = false;
};

struct ExportSettings {
  SampleFilter Filter;
  /// The start of the earliest process, for a format that NeedsOrigin.
  uint64_t OriginUnixNs = 0;
};

class Export : public Parser {
public:
  void start(ParserContext &Context) final;
  std::vector<Output> finish() final;

protected:
  virtual void subscribe(ParserContext &Context) = 0;
  /// Writes what follows the last record.
  virtual void conclude() {}

  void write(std::string_view Bytes);
  void writeJson(const Value &Object);

private:
  void handOverIfFull();

  ParserContext *Driver = nullptr;
  std::string Pending;
};

/// Add one with a static `Registered<ExportFormat>`.
struct ExportFormat {
  enum Traits : uint8_t {
    /// It takes --stage and --job.
    OfSamples = 1,
    /// It holds bytes that could steer a terminal.
    Raw = 2,
    NeedsOrigin = 4,
  };

  llvm::StringRef Name;
  /// The settings outlive the export.
  std::unique_ptr<Export> (*Create)(ExportSettings &);
  unsigned Has = 0;
};

template <class T> std::unique_ptr<Export> makeExport(ExportSettings &Given) {
  if constexpr (std::is_default_constructible_v<T>)
    return std::make_unique<T>();
  else
    return std::make_unique<T>(Given);
}

} // namespace tasktrail

#endif
