// A set-uid program ignores TASKTRAIL_OPTIONS.
// REQUIRES: root
// RUN: folder=$(mktemp -d) && trap "rm -rf $folder" EXIT && chmod 777 $folder
// RUN: cp %build_dir/lib/libtasktrail.so $folder
// RUN: %build -Wl,-rpath,$folder %s -o $folder/program
// RUN: env TASKTRAIL_OPTIONS=dir=$folder/plain $folder/program
// RUN: chown 65534 $folder/program && chmod u+s $folder/program
// RUN: env TASKTRAIL_OPTIONS=dir=$folder/secure $folder/program | FileCheck %s
// CHECK: user 65534
// RUN: test -d $folder/plain && not test -e $folder/secure

#include "Inputs/engine.h"
#include <cstdio>
#include <unistd.h>

int main() {
  app::request("query", [] { std::printf("user %d\n", geteuid()); });
}
