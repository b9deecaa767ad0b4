// A parser that throws, crashes or gives a bad table is counted and named, and
// the others finish.
// RUN: %plain -shared -fPIC -I%build_dir/include %s -o %t.so
// RUN: P=--parser=%t.so; tasktrail parse %sample $P $P $P $P --strict > %t.out 2>&1; test $? = 1
// RUN: FileCheck %s < %t.out
// CHECK:      JOBS
// CHECK-NEXT: 2
// CHECK-NEXT: parser 'number 1' failed: it crashed: Aborted [parser_failed, 3 in all]

#include <cstdlib>
#include <stdexcept>
#include <tasktrail/parser.h>

using namespace tasktrail;

class Faulty : public Parser {
  static inline int Made = 0;
  int Number = ++Made, Jobs = 0;

  std::string name() const override {
    return "number " + std::to_string(Number);
  }
  void start(ParserContext &Context) override {
    Context.on<records::Job>([this](const records::Job &) {
      if (Number == 1)
        abort();
      if (Number == 2)
        throw std::runtime_error("no");
      ++Jobs;
    });
  }
  std::vector<Output> finish() override {
    return {Table{
        "jobs", {{"jobs"}}, {std::vector<Value>(Number == 3 ? 2 : 1, Jobs)}}};
  }
};

TASKTRAIL_PARSER(Faulty);
