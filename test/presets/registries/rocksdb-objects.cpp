// RocksDB's factories are found as Type.name, and each library is a registry of
// its own, in which the first factory wins.
// REQUIRES: rocksdb
// RUN: %build %strict %s -o %t -lrocksdb && %record %t && %keys
// RUN: tasktrail missing Codec.zstd %t

#include <rocksdb/utilities/object_registry.h>
using namespace rocksdb;

struct Codec {
  static const char *Type() { return "Codec"; }
  int Number;
} Codecs[] = {{0}, {1}};

template <int Number>
static Codec *make(const std::string &, std::unique_ptr<Codec> *,
                   std::string *) {
  return &Codecs[Number];
}

int main() {
  ObjectLibrary &Library = *ObjectLibrary::Default();
  // CHECK: rocksdb-objects Codec.zstd rocksdb-objects.cpp:[[@LINE+1]] active
  Library.AddFactory<Codec>("zstd", make<0>);
  // CHECK-NEXT: rocksdb-objects Codec.zstd rocksdb-objects.cpp:[[@LINE+1]] shadowed
  Library.AddFactory<Codec>("zstd", make<1>);
  // CHECK-NEXT: rocksdb-objects Codec.lz4 rocksdb-objects.cpp:[[@LINE+1]] active
  Library.AddFactory<Codec>(ObjectLibrary::PatternEntry("lz4"), make<1>);
  // CHECK-NEXT: rocksdb-objects Codec.zstd rocksdb-objects.cpp:[[@LINE+1]] active
  (new ObjectLibrary("other"))->AddFactory<Codec>("zstd", make<1>);
  return Library.FindFactory<Codec>("zstd")("", nullptr, nullptr)->Number;
}
