// Samples as a gzipped pprof profile. Frames are already named, so pprof needs
// no binary. Field numbers are those of pprof's profile.proto.

#include "export/Export.h"
#include "export/Protobuf.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <stdexcept>
#define ZLIB_CONST
#include <zlib.h>

using namespace llvm;
using namespace tasktrail;

namespace {

enum ProfileField : uint8_t {
  SampleTypes = 1,
  Samples = 2,
  Mappings = 3,
  Locations = 4,
  Functions = 5,
  Strings = 6,
  StartTime = 9,
  Duration = 10,
  PeriodType = 11,
  Period = 12,
};

std::string gzip(StringRef Bytes) {
  constexpr int GzipWindow = 15 + 16, MemoryLevel = 8;
  z_stream Stream = {};
  if (Bytes.size() > INT32_MAX ||
      deflateInit2(&Stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GzipWindow,
                   MemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::runtime_error("the profile is too large to compress");
  std::string Packed(deflateBound(&Stream, Bytes.size()), '\0');
  Stream.next_in = Bytes.bytes_begin();
  Stream.avail_in = Bytes.size();
  Stream.next_out = reinterpret_cast<Bytef *>(Packed.data());
  Stream.avail_out = Packed.size();
  // With room for deflateBound bytes, one call finishes.
  deflate(&Stream, Z_FINISH);
  Packed.resize(Stream.total_out);
  deflateEnd(&Stream);
  return Packed;
}

class PprofExport final : public Export {
public:
  explicit PprofExport(ExportSettings &Settings) : Filter(Settings.Filter) {
    textId("");
  }
  std::string name() const override { return "pprof"; }

private:
  /// Numbers a message from 1 in its field 1, and writes it if it is new.
  uint64_t idOf(ProfileField Table, ProtobufMessage Content) {
    std::map<std::string, uint64_t> &Known = Ids[Table];
    auto [Entry, IsNew] =
        Known.try_emplace(Content.bytes().str(), Known.size() + 1);
    if (IsNew)
      Profile.message(Table, Content.number(1, Entry->second));
    return Entry->second;
  }

  uint64_t textId(std::string_view Text) {
    auto [Entry, IsNew] = Texts.try_emplace(std::string(Text), Texts.size());
    if (IsNew)
      Profile.text(Strings,
                   json::isUTF8(Text) ? Entry->first : json::fixUTF8(Text));
    return Entry->second;
  }

  uint64_t locationId(std::string_view Name, const records::Site *Known) {
    records::Site At = Known ? *Known : records::Site();
    // Without a system name, pprof leaves the name as it is.
    ProtobufMessage Function, Mapping, Line;
    Function.number(2, textId(Name)).number(4, textId(At.File));
    Mapping.number(5, textId(At.Object));
    for (unsigned HasFunctionsFilesLinesAndInlines : {7, 8, 9, 10})
      Mapping.number(HasFunctionsFilesLinesAndInlines, 1);
    Line.number(1, idOf(Functions, Function)).number(2, At.Line);
    return idOf(
        Locations,
        ProtobufMessage().number(2, idOf(Mappings, Mapping)).message(4, Line));
  }

  /// A value's type and unit, or a label's key and text.
  ProtobufMessage textPair(std::string_view First, std::string_view Second) {
    ProtobufMessage Pair;
    Pair.number(1, textId(First));
    return Pair.number(2, textId(Second));
  }

  void add(const SampledStack &Stack) {
    std::vector<uint64_t> Chain;
    for (const SampledStack::Frame &Frame : reverse(Stack.Frames))
      Chain.push_back(locationId(Frame.Name, Frame.At));
    Chain.push_back(locationId("stage " + std::string(Stack.Stage), nullptr));
    ProtobufMessage Sample;
    Sample.numbers(1, Chain).numbers(2, {Stack.Samples, Stack.CpuNs});
    Sample.message(3, textPair("stage", Stack.Stage));
    if (Stack.Job)
      Sample.message(3, textPair("job", Stack.Job->Name));
    if (Stack.Proc->Rank)
      Sample.message(3, textPair("rank", std::to_string(*Stack.Proc->Rank)));
    Profile.message(Samples, Sample);
    SampleCount += Stack.Samples;
    CpuNs += Stack.CpuNs;
  }

  void subscribe(ParserContext &Context) override {
    Stacks.start(Context, [this](const SampledStack &Stack) {
      if (Filter.admits(Stack))
        add(Stack);
    });
    Context.on<records::Census>([this](const records::Census &End) {
      FirstNs = std::min(FirstNs, End.Proc->StartUnixNs);
      LastNs = std::max(LastNs, End.Proc->StartUnixNs + End.EndNs);
    });
  }

  void conclude() override {
    ProtobufMessage Count = textPair("samples", "count");
    ProtobufMessage Time = textPair("cpu", "nanoseconds");
    Profile.message(SampleTypes, Count).message(SampleTypes, Time);
    Profile.message(PeriodType, Time);
    Profile.number(Period, SampleCount ? CpuNs / SampleCount : 0);
    Profile.number(StartTime, FirstNs).number(Duration, LastNs - FirstNs);
    write(gzip(Profile.bytes()));
  }

  SampleFilter &Filter;
  SampledStacks Stacks;
  ProtobufMessage Profile;
  std::map<std::string, uint64_t> Texts;
  std::map<ProfileField, std::map<std::string, uint64_t>> Ids;
  uint64_t SampleCount = 0, CpuNs = 0, FirstNs = UINT64_MAX, LastNs = 0;
};

const Registered<ExportFormat> Entry({"pprof", makeExport<PprofExport>,
                                      ExportFormat::OfSamples |
                                          ExportFormat::Raw});

} // namespace
