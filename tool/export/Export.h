// An export is a parser whose one output is a file, handed over in pieces.

#ifndef TASKTRAIL_EXPORT_EXPORT_H
#define TASKTRAIL_EXPORT_EXPORT_H

#include "analysis/Analysis.h"
#include "analysis/Json.h"
#include "analysis/stacks/SampledStacks.h"
#include "reader/Following.h"
#include "reader/Registered.h"
#include "support/NameList.h"
#include "llvm/ADT/StringRef.h"

namespace tasktrail {

struct ExportSettings {
  /// For a format that is OfSamples: --stage, and whether any sample passed.
  NameList Stages;
  bool HasSamples = false;
  /// The start of the earliest process, for a format that NeedsOrigin.
  uint64_t OriginUnixNs = 0;
  /// The log is followed as it grows.
  bool Follows = false;
  /// If set, a format that Rewrites gives it the whole export now and then.
  std::function<void(const std::string &)> Replace;
  /// If set, a JsonExport gives it each piece, which saves a copy in a File.
  std::function<void(std::string_view)> Append;
};

class Export : public Analysis {
public:
  void start(ParserContext &Context) final;
  std::vector<Output> finish() final;
  /// A follower has caught up with the log.
  virtual void pause() { handOver(); }

protected:
  virtual void subscribe(ParserContext &Context) = 0;
  /// Writes what follows the last record.
  virtual void conclude() {}

  void write(std::string_view Bytes);
  /// Call it after appending to Pending.
  void handOverIfFull();
  void handOver();

  std::string Pending;

private:
  ParserContext *Driver = nullptr;
};

/// An export that writes to Json, and not to Pending.
class JsonExport : public Export {
public:
  explicit JsonExport(const ExportSettings &Settings)
      : Append(Settings.Append) {}
  void pause() override;

protected:
  /// Call it where a piece of the file may end.
  void mayEndPiece() {
    if (Json.isFull())
      endPiece();
  }
  void conclude() override { endPiece(); }

  JsonWriter Json{JsonWriter::Sites::Remembered};

private:
  void endPiece();

  std::function<void(std::string_view)> Append;
};

/// An export of the sampled stacks of the chosen stages.
class SampleExport : public Export {
public:
  explicit SampleExport(ExportSettings &Settings) : Settings(Settings) {}

protected:
  void subscribe(ParserContext &Context) override;
  virtual void add(const SampledStack &Stack) = 0;

private:
  ExportSettings &Settings;
  SampledStacks Stacks;
};

/// Add one with a static `Registered<ExportFormat>`.
struct ExportFormat {
  enum Traits : uint8_t {
    /// It takes --stage.
    OfSamples = 1,
    /// It holds bytes that could steer a terminal.
    Raw = 2,
    NeedsOrigin = 4,
    /// It can follow a log: by adding to its file, by replacing that now and
    /// then, or by doing so at the end.
    Streams = 8,
    Rewrites = 16,
    Gathers = 32,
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
