// An outside parser's tables, files, links and sections are in the report, as
// text. One that fails is named there, and the others finish.
// REQUIRES: chromium
// RUN: %plain -shared -fPIC -I%build_dir/include %s -o %t.so
// RUN: rm -rf %t && tasktrail report %S/../torch/Inputs/train.log -o %t \
// RUN:   --parser=%t.so --parser=%t.so
// RUN: %browse %t text '#notes' text '#labels' text | FileCheck %s
// CHECK:      1 parser failed
// CHECK:      parser 'labels' failed: only one of me
// CHECK:      <b>plain</b>
// CHECK:      script (refused
// CHECK:      Label Wall
// CHECK-NEXT: forward 500 ms
// CHECK-NEXT: forward 250 ms
// CHECK:      ../all.txt
// RUN: cat %t/files/labels/*all.txt | grep -x forward,forward,loss,

#include <stdexcept>
#include <tasktrail/parser.h>

using namespace tasktrail;

class Labels : public Parser {
  std::string name() const override { return "labels"; }

  void start(ParserContext &Context) override {
    static int Started = 0;
    if (Started++)
      throw std::runtime_error("only one of me");
    Context.on<records::Compile>([&Context](const records::Compile &Each) {
      Context.emit(Table{"compiles",
                         {{"label"}, {"wall_ns", Column::Unit::Nanoseconds}},
                         {{Each.Label, Each.WallNs}}});
      Context.emit(File{"../all.txt", std::string(*Each.Label) + ","});
    });
  }

  std::vector<Output> finish() override {
    return {Section{"Notes", "<b>plain</b>", {}, {{"script", "javascript:1"}}}};
  }
};

TASKTRAIL_PARSER(Labels);
