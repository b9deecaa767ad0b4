// No text crashes the option parser, and any value reads back once quoted.
// REQUIRES: asan
// RUN: %plain -O1 -I%root/include -fsanitize=fuzzer,address,undefined \
// RUN:   -fno-sanitize-recover=all %s -o %t
// RUN: rm -rf %t.corpus && mkdir %t.corpus
// RUN: printf %%s "dir=d:stages=a*[b-d],'x:1',3-5:seconds=0.5-2:max_size=4MiB" \
// RUN:   > %t.corpus/seed
// RUN: %t -seed=1 -runs=60000 -max_len=96 -artifact_prefix=%t. %t.corpus

#include <cassert>
#include <internal/options.h>
#include <string>

using namespace tasktrail;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const std::string Input(Data, std::string_view(Data, Size).find('\0') < Size
                                    ? std::char_traits<char>::length(Data)
                                    : Size);
  std::string Text = Input;
  Options Parsed = Options::defaults();
  OptionError Error;
  if (Parsed.parse(Text.data(), Error)) {
    selection::selectsName(Parsed.Stages, Parsed.Dir);
    selection::selectsNumber(Parsed.Seconds, selection::ListKind::Seconds,
                             Size);
  } else {
    char Message[600];
    assert(size_t(Error.print(Message, sizeof(Message))) < sizeof(Message));
  }

  std::string Quoted;
  appendOption(Quoted, "dir", Input);
  // A ~ that the shell did not expand is refused.
  bool IsPath = !Input.starts_with("~/");
  assert(Parsed.parse(Quoted.data(), Error) == IsPath);
  assert(!IsPath || Parsed.Dir == Input);
  assert(selection::matchGlob("*", Input));
  return 0;
}
