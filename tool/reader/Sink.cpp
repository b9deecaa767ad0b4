// Keeps the subscribers, counts problems, and keeps what records point to.

#include "reader/Sink.h"
#include "reader/Symbolizer.h"
#include "reader/Unfiltered.h"
#include "llvm/ADT/StringRef.h"

using namespace tasktrail;

void Sink::subscribe(std::string_view Kind, RecordHandler Handle,
                     bool KeepsPointers) {
  llvm::StringRef Name = Kind;
  bool Whole = Name.consume_front(wholeLog(""));
  bool Unfiltered = Whole || Name.consume_front(unfiltered(""));
  Subscribers &To = Handlers[Name.str()];
  (Unfiltered ? To.OfWholeLog : To.OfSelection).push_back(std::move(Handle));
  PointersKept |= KeepsPointers;
  // A Census ends each process whatever was skipped.
  NeedsWholeLog |= Whole && std::string_view(Name) != records::Census::Kind;
}

std::vector<RecordHandler> Sink::takeSubscribers(std::string_view Kind) {
  auto Found = Handlers.find(Kind);
  if (Found == Handlers.end())
    return {};
  std::vector<RecordHandler> Taken;
  Taken.swap(Found->second.OfSelection);
  if (Found->second.OfWholeLog.empty())
    Handlers.erase(Found);
  return Taken;
}

const records::Process &Sink::beginProcess(records::Process Described) {
  Described.Index = Processes++;
  const auto &Kept = make<records::Process>(std::move(Described));
  channel<records::Process>()(Kept);
  return Kept;
}

void Sink::problem(const records::Process *Proc, std::string_view Name,
                   const llvm::Twine &Detail, uint64_t Count) {
  std::string Text = Detail.str();
  records::Problem Given{Proc, Name, Text, Count};
  if (CountsRunning || !isStillRunning(Given)) {
    Tally &Seen = Problems[std::string(Name)];
    if (!Seen.Count)
      Seen.FirstDetail = Text;
    Seen.Count += Count;
  }
  channel<records::Problem>()(Given);
}

Symbolizer &Sink::symbolizer() {
  if (!Names)
    Names = &make<Symbolizer>(*this);
  return *Names;
}

std::string_view Sink::save(std::string_view Text) {
  return llvm::StringRef(Text).copy(Arena);
}
