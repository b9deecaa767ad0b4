// Each run has a folder of its own, and the latest is the default log.
// RUN: %build %s -o %t && rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: tasktrail run -- %t one 2>&1 | grep 'the log is in tasktrail-logs/'
// RUN: tasktrail run -- %t two && tasktrail where two && not tasktrail where one
// RUN: tasktrail run -o named -- %t three && tasktrail where three

// A run that wrote nothing does not pass an older one off as the latest.
// RUN: tasktrail run -- true && not tasktrail summary 2>&1 | grep 'wrote no log'

// A service that restarts keeps its earlier logs, which are not taken for its own.
// RUN: tasktrail run -o named -- %t four 2>&1 | grep 'an earlier run'
// RUN: tasktrail where three named && tasktrail where four named
// RUN: tasktrail run -o named -- true 2>&1 | grep 'wrote no log'

// A folder that is in use is refused.
// RUN: not tasktrail run -o busy -- tasktrail run -o busy -- true 2>&1 | grep 'another run'

// Ranks share one.
// RUN: env RANK=0 tasktrail run -o job -- env RANK=1 tasktrail run -o job -- %t a
// RUN: env RANK=0 tasktrail run -o job -- %t b
// RUN: tasktrail registry job --format=csv | cut -d, -f2 | xargs | grep -x 'key b a'

namespace app {
void addFunction(const char *) {}
} // namespace app

int main(int, char **Words) { app::addFunction(Words[1]); }
