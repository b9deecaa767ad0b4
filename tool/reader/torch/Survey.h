// Finds which processes wrote a TORCH_TRACE file, and where their records are.
//
// A file usually has one writer. But a captured terminal mixes ranks, `cat`
// joins runs, and a rank is logged only once it is known, while parsers are
// promised one process after another, each with its rank. So the file is first
// skimmed, without parsing or checksums, and then read process by process.

#ifndef TASKTRAIL_READER_TORCH_SURVEY_H
#define TASKTRAIL_READER_TORCH_SURVEY_H

#include "reader/torch/Scanner.h"
#include <vector>

namespace tasktrail::torch {

struct SurveyedProcess {
  std::optional<int> Rank;
  /// Of its first readable record.
  std::optional<Stamp> Start;
  uint64_t Writer = 0;
  std::vector<Extent> Extents;
};

std::vector<SurveyedProcess> survey(Input &File,
                                    llvm::function_ref<void(size_t)> Progress);

} // namespace tasktrail::torch

#endif
