// Lets a command that runs until it is stopped finish its output first.

#ifndef TASKTRAIL_CLI_STOPSIGNALS_H
#define TASKTRAIL_CLI_STOPSIGNALS_H

namespace tasktrail {

/// From now on the first SIGINT, SIGTERM or SIGHUP only asks for a stop. One
/// that is ignored, as under nohup, stays so.
void catchStopSignals();
bool isStopAsked();

} // namespace tasktrail

#endif
