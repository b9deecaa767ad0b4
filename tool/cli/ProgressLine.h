// A line on a terminal that shows how far a long read has got.

#ifndef TASKTRAIL_CLI_PROGRESSLINE_H
#define TASKTRAIL_CLI_PROGRESSLINE_H

namespace tasktrail {

/// Shows nothing for a short read, or if stderr is no terminal. Done is 0 to 1.
void showProgress(double Done);
/// Call it before printing anything else.
void clearProgress();

} // namespace tasktrail

#endif
