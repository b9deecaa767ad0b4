// The jobs of one process of a TORCH_TRACE log: one for each compile id.

#ifndef TASKTRAIL_READER_TORCH_COMPILEIDS_H
#define TASKTRAIL_READER_TORCH_COMPILEIDS_H

#include "reader/Sink.h"
#include "reader/torch/PythonJson.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace tasktrail::torch {

struct CompileJob {
  struct Stretch {
    uint64_t StartNs, WallNs;
    uint32_t Thread;
  };

  const records::JobRef *Ref = nullptr;
  const records::Site *At = nullptr;
  const records::Stack *Callers = nullptr;
  /// An earlier compile id had the same frame.
  bool Recompile = false;
  uint32_t Thread = 0;
  uint64_t FirstNs = 0, LastNs = 0;
  /// The start of a compile whose metrics have not come.
  std::optional<uint64_t> OpenSinceNs;
  std::vector<Stretch> Compiles;
};

class CompileIds {
public:
  CompileIds(Sink &Into, const records::Process &Proc)
      : Into(Into), Proc(Proc) {}

  /// The job of a record, or null if it has no compile id.
  CompileJob *jobOf(Json Record, uint64_t TimeNs, uint32_t Thread);
  /// Delivers the tasks, the jobs and their one stage.
  void finish();

  size_t size() const { return Jobs.size(); }

private:
  Sink &Into;
  const records::Process &Proc;
  std::deque<CompileJob> Jobs;
  llvm::StringMap<CompileJob *> ByName;
};

} // namespace tasktrail::torch

#endif
