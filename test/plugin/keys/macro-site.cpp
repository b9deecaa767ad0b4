// A call inside a macro is reported where the outermost macro is used.
// RUN: %build %s -o %t && %record %t
// RUN: tasktrail registry %t.log --format=jsonl | FileCheck %s
void addKey(const char *Key) {}
#define ADD(Name) addKey(#Name)
#define ADD_BOTH(A, B) (ADD(A), ADD(B))

namespace space {
inline namespace v1 {
template <class> void fill() {
  // CHECK: "key":"one",{{.*}}macro-site.cpp","line":[[@LINE+2]],"column":3,"function":"space::fill","macro":"ADD_BOTH"
  // CHECK: "key":"two",{{.*}}macro-site.cpp","line":[[@LINE+1]],"column":3,"function":"space::fill","macro":"ADD_BOTH"
  ADD_BOTH(one, two);
  // CHECK: "key":"bare",{{.*}}"line":[[@LINE+1]],"column":8,"function":"space::fill","macro":null
  [] { addKey("bare"); }();
}
} // namespace v1
} // namespace space

int main() { space::fill<int>(); }
