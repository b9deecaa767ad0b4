// Inserts the hooks of one site.

#ifndef TASKTRAIL_PLUGIN_IR_INSTRUMENT_H
#define TASKTRAIL_PLUGIN_IR_INSTRUMENT_H

#include "plugin/ir/Emitter.h"
#include "plugin/ir/Sites.h"

namespace tasktrail::plugin {

void instrument(const Site &S, SiteTable &Table, Emitter &B);

} // namespace tasktrail::plugin

#endif
