// The flags work before or after the sources, under --as-needed, and whole in a
// step that only compiles or only links.
// RUN: $(tasktrail flags --compiler) -Werror -Wl,--as-needed $(tasktrail flags) %s -o %t
// RUN: %record -- %t && tasktrail where upper %t.log
// RUN: clang++ -Werror -c %s -o %t.o $(tasktrail flags)
// RUN: clang++ -Werror %t.o -o %t $(tasktrail flags)
// RUN: clang++ -Werror %t.o -o %t $(tasktrail flags --link)
// RUN: %record -- %t && tasktrail where upper %t.log
// RUN: tasktrail flags --compile | not grep -e -ltasktrail
// RUN: tasktrail flags --link | not grep -e -fplugin

namespace app {
void addFunction(const char *) {}
} // namespace app

int main() { app::addFunction("upper"); }
