// Turns the entries of one process of a TORCH_TRACE log into records.

#ifndef TASKTRAIL_READER_TORCH_TRANSLATOR_H
#define TASKTRAIL_READER_TORCH_TRANSLATOR_H

#include "reader/torch/Calendar.h"
#include "reader/torch/CompileIds.h"
#include "reader/torch/Phases.h"
#include "reader/torch/Survey.h"
#include "llvm/ADT/DenseSet.h"

namespace tasktrail::torch {

class Translator {
public:
  /// Begins the process.
  Translator(Sink &Into, llvm::StringRef Path, const SurveyedProcess &Writer);

  void add(Entry &Next);
  void finish();

private:
  /// What all kinds of record have.
  struct Envelope : records::Record {
    std::string_view Kind;
    Json Body;
    CompileJob *Owner = nullptr;
    uint32_t Thread = 0;
    std::optional<std::string_view> Payload;
    bool Cut = false;
  };

  const records::Process &begin(llvm::StringRef Path,
                                const SurveyedProcess &Writer);
  std::optional<Envelope> open(Entry &Next);
  void complain(const Entry &At, std::string_view Name,
                const llvm::Twine &Cause);
  uint32_t threadOf(uint64_t Writer);
  std::string_view keep(std::string_view Text);
  records::Site siteOf(Json Frame);

  void addString(const Envelope &Record);
  void addStart(const Envelope &Record);
  void addMetrics(const Envelope &Record, std::string_view Engine);
  void addChromeEvent(const Envelope &Record, const Entry &From);
  void addArtifact(const Envelope &Record);

  Sink &Into;
  Calendar Dates;
  const records::Process &Proc;
  CompileIds Jobs;
  Phases OpenPhases;
  records::Census Totals;
  /// Of compiles that have no compile id.
  records::StageTotals Unattributed;
  Channel<records::Other> Others;
  Channel<records::Event> Events;
  Channel<records::Artifact> Artifacts;
  bool WantsStacks;
  PythonJsonParser RecordParser, PayloadParser;
  std::map<uint64_t, std::string_view> Strings;
  std::map<uint64_t, uint32_t> Threads;
  llvm::DenseSet<llvm::StringRef> Kept;
};

} // namespace tasktrail::torch

#endif
