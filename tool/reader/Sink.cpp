// Counts problems, and keeps what records point to.

#include "reader/Sink.h"
#include "reader/Symbolizer.h"
#include "llvm/ADT/StringRef.h"

using namespace tasktrail;

const records::Process &Sink::beginProcess(records::Process Described) {
  Described.Index = Processes++;
  const auto &Kept = make<records::Process>(std::move(Described));
  channel<records::Process>()(Kept);
  return Kept;
}

void Sink::problem(const records::Process *Proc, std::string_view Name,
                   const llvm::Twine &Detail, uint64_t Count) {
  std::string Text = Detail.str();
  Tally &Seen = Problems[std::string(Name)];
  if (!Seen.Count)
    Seen.FirstDetail = Text;
  Seen.Count += Count;
  channel<records::Problem>()({Proc, Name, Text, Count});
}

Symbolizer &Sink::symbolizer() {
  if (!Names)
    Names = &make<Symbolizer>(*this);
  return *Names;
}

std::string_view Sink::save(std::string_view Text) {
  return llvm::StringRef(Text).copy(Arena);
}
