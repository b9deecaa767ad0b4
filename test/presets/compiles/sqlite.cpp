// SQLite's prepare is a compile. Its SQL is hashed unless labels=full, and need
// not end in NUL.
// REQUIRES: sqlite
// RUN: %build %s -lsqlite3 -o %t
// RUN: %record --labels=full %t && %figures %t.log | FileCheck %s
// RUN: %record %t && %figures %t.log | FileCheck %s --check-prefix=HASHED
// RUN: not grep -r secret %t.log
#include <sqlite3.h>

int main() {
  sqlite3 *Db;
  sqlite3_stmt *Made;
  sqlite3_open(":memory:", &Db);
  // CHECK: sqlite select 'secret' sqlite.cpp:[[@LINE+2]]{{$}}
  // HASHED: sqlite [[HASH:hash:[0-9a-f]+]]
  sqlite3_prepare_v2(Db, "select 'secret'", -1, &Made, nullptr);
  // CHECK-NEXT: sqlite select 'secret' sqlite.cpp:[[@LINE+2]] again
  // HASHED-NEXT: sqlite [[HASH]] {{.*}} again
  sqlite3_prepare_v3(Db, "select 'secret' and more", 15, 0, &Made, nullptr);
  // CHECK-NEXT: sqlite not sql
  sqlite3_prepare(Db, "not sql", -1, &Made, nullptr);
  // CHECK-NEXT: sqlite - sqlite.cpp
  sqlite3_prepare16_v2(Db, u"select 1", -1, &Made, nullptr);
  // CHECK-NEXT: end
  return sqlite3_step(Made) != SQLITE_ROW;
}
