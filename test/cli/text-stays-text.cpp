// A key cannot steer a terminal, become a formula or break a line of JSON.
// RUN: %build %s -o %t && %record --callers=0 -- %t
// RUN: tasktrail registry %t.log | FileCheck %s --check-prefix=TEXT
// RUN: tasktrail registry %t.log --format=csv | FileCheck %s --check-prefix=CSV
// RUN: tasktrail registry %t.log --format=jsonl | FileCheck %s --check-prefix=JSON
// RUN: not tasktrail where redred %t.log 2>&1 | not grep -P '\x1b'

#include "Inputs/engine.h"

int main() {
  // TEXT: udf \x1b[31mredred\xc2\x9b
  // CSV:  udf,\x1b[31mredred\xc2\x9b,
  // JSON: "key":"\u001b[31mredred\u009b"
  app::addFunction("\x1b[31mredred\u009b");
  // TEXT: udf =1+1,"größe"\nx
  // CSV:  udf,"'=1+1,""größe""
  // CSV-NEXT: x",
  // JSON: "key":"=1+1,\"größe\"\nx"
  app::addFunction("=1+1,\"größe\"\nx");
  // TEXT: udf a\x00\xff
  // CSV:  udf,a\x00\xff,
  // JSON: "key":"a\u0000\ufffd"
  app::addFunction(std::string("a\0\xff", 3));
  // TEXT: udf ""
  // CSV:  udf,"",
  app::addFunction("");
}
