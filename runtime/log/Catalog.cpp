// The streams that definitions go to.

#include "log/Catalog.h"
#include "base/Listeners.h"

namespace tasktrail::rt {

using format::ChunkKind;

static Stream Definitions TASKTRAIL_GUARDED(ChunkKind::Catalog);
/// Apart, so that the totals have their names even in a full log.
static Stream StageNames TASKTRAIL_GUARDED(ChunkKind::Catalog,
                                           /*Essential=*/true);

Stream &catalogStream(uint8_t Tag) {
  return Tag == record::Stage::Tag ? StageNames : Definitions;
}

static void sealCatalog() TASKTRAIL_NEEDS_LOCK {
  Definitions.seal();
  StageNames.seal();
}
TASKTRAIL_LISTEN(Exiting, sealCatalog);

static void forgetCatalog() TASKTRAIL_NEEDS_LOCK {
  Definitions.forget();
  StageNames.forget();
}
TASKTRAIL_LISTEN(LogDropped, forgetCatalog);

} // namespace tasktrail::rt
