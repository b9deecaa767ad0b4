// An extension's settings, hooks and workers are recorded in a real server,
// which was built without the plugin.
// REQUIRES: postgresql, postgresql-server
// RUN: %build_c -shared -fPIC -I%pg_headers %s -o %t.so
// RUN: rm -rf %t.data && %as_user %pg_bin/initdb --no-sync -U dev %t.data > %t.out
// RUN: %record %as_user %pg_bin/postgres --single -D %t.data \
// RUN:   -c shared_preload_libraries=%t.so postgres < /dev/null > %t.out
// RUN: %rows registry %t.log 'registry, key, site["line"], state' | FileCheck %s
// RUN: rm -r %t.data

#include "postgres.h"

#include "executor/executor.h"
#include "fmgr.h"
#include "postmaster/bgworker.h"
#include "utils/guc.h"

PG_MODULE_MAGIC;

static int limit;
static char *owner;
static ExecutorStart_hook_type prev_ExecutorStart_hook;

void _PG_init(void) {
  BackgroundWorker worker = {.bgw_name = "audit writer"};
  // CHECK: postgresql-settings audit.limit [[@LINE+1]] active
  DefineCustomIntVariable("audit.limit", "", NULL, &limit, 1, 0, 9, PGC_USERSET,
                          0, NULL, NULL, NULL);
  // CHECK-NEXT: postgresql-settings audit.owner [[@LINE+1]] active
  DefineCustomStringVariable("audit.owner", "", NULL, &owner, "", PGC_USERSET,
                             0, NULL, NULL, NULL);
  prev_ExecutorStart_hook = ExecutorStart_hook;
  // CHECK-NEXT: postgresql-hooks ExecutorStart_hook [[@LINE+1]] active
  ExecutorStart_hook = standard_ExecutorStart;
  // CHECK-NEXT: postgresql-workers audit writer [[@LINE+1]] active
  RegisterBackgroundWorker(&worker);
  // CHECK-NOT: {{.}}
}
