// Listings that outgrow their memory go through a temporary file, and give the
// same rows. Running out of room or of memory is a message and exit status 2.
// RUN: %build -O1 %s -o %t && %record -- %t

// RUN: tasktrail events %t.log --sort=data --format=csv | cut -c1-12 > %t.all
// RUN: tail -n +2 %t.all | cut -d- -f1 | cmp - <(seq -f 'e,%%g' 0 9999 | sed p)
// RUN: tasktrail events %t.log --sort=data --top=9000 --format=csv \
// RUN:   | cut -c1-12 | cmp - <(head -9001 %t.all)
// RUN: %rows compiles %t.log --by=label 'len(rows), {r.count for r in rows}' \
// RUN:   | grep -x '10000 {2}'

// RUN: env TMPDIR=%t.absent tasktrail events %t.log --sort=data --top=0 2> %t.err; \
// RUN:   test $? = 2
// RUN: grep 'error: .*absent: cannot use a temporary file' %t.err
// RUN: env TMPDIR=%t.absent tasktrail events %t.log --sort=data --top=5 | count 7
// RUN: (ulimit -d 20000; tasktrail events %t.log --sort=data --top=0 2> %t.err); \
// RUN:   test $? = 2
// RUN: grep -x 'tasktrail: error: out of memory' %t.err

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  for (int I = 0; I != 20000; ++I) {
    std::string Text =
        std::to_string(I * 7919 % 10000) + "-" + std::string(2000, 'x');
    tasktrail::event("e", Text);
    app::compile(Text, 0);
  }
}
