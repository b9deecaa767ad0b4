// A stage's name goes in the log before its first row, which needs it.

#include "core/StageRows.h"
#include "core/Stages.h"

namespace tasktrail::rt {

using format::HistogramRow;

StageRow *addStageRow(Table &To, uint32_t Stage) {
  StageRow Initial = {};
  Initial.Stage = Stage;
  return !Stage || logStage(stageByNumber(Stage)) ? To.add(Initial) : nullptr;
}

uint64_t *addHistogramRow(Table &To, const StageRow &Of) {
  HistogramRow Initial = {};
  Initial.Stage = Of.Stage;
  Initial.FirstBucket =
      Of.LatestBucket - 1 - Histogram::placeOf(Of.LatestBucket);
  HistogramRow *Row = To.add(Initial);
  return Row ? Row->Slices : nullptr;
}

} // namespace tasktrail::rt
