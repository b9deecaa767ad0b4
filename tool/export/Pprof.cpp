// Samples as a gzipped pprof profile. Frames are already named, so pprof needs
// no binary. Field numbers are those of pprof's profile.proto.
//
// A protobuf message may have its fields in any order, so each string, location
// and sample is compressed and written as soon as it is known.

#include "export/Export.h"
#include "export/Protobuf.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <new>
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

class GzipStream {
public:
  GzipStream() {
    constexpr int GzipWindow = 15 + 16, MemoryLevel = 8;
    if (deflateInit2(&Stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GzipWindow,
                     MemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  GzipStream(const GzipStream &) = delete;
  ~GzipStream() { deflateEnd(&Stream); }

  /// Returns the compressed bytes that are ready.
  std::string add(StringRef Bytes, bool Last) {
    Stream.next_in = Bytes.bytes_begin();
    Stream.avail_in = Bytes.size();
    std::string Packed;
    do {
      Bytef Block[16 << 10];
      Stream.next_out = Block;
      Stream.avail_out = sizeof(Block);
      deflate(&Stream, Last ? Z_FINISH : Z_NO_FLUSH);
      Packed.append(Block, Stream.next_out);
    } while (!Stream.avail_out);
    return Packed;
  }

private:
  z_stream Stream = {};
};

class PprofExport final : public SampleExport {
public:
  explicit PprofExport(ExportSettings &Settings) : SampleExport(Settings) {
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

  uint64_t addText(std::string_view Text) {
    Profile.text(Strings,
                 json::isUTF8(Text) ? std::string(Text) : json::fixUTF8(Text));
    return TextCount++;
  }

  uint64_t textId(std::string_view Text, bool IsJob = false) {
    // Jobs' names have no bound, and a string may be in the table twice.
    constexpr size_t MostRemembered = 8 << 20, Overhead = 80;
    if (auto Known = Texts.find(Text); Known != Texts.end())
      return Known->second;
    if (IsJob && (JobNamesSize += Text.size() + Overhead) > MostRemembered)
      return addText(Text);
    return Texts[std::string(Text)] = addText(Text);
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
    return Pair.number(2, textId(Second, /*IsJob=*/First == "job"));
  }

  void add(const SampledStack &Stack) override {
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
    write(Gzip.add(std::exchange(Profile, {}).bytes(), /*Last=*/false));
  }

  void subscribe(ParserContext &Context) override {
    SampleExport::subscribe(Context);
    Context.on<records::Census>([this](const records::Census &End) {
      FirstNs = std::min(FirstNs, End.Proc->StartUnixNs + End.StartNs);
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
    write(Gzip.add(Profile.bytes(), /*Last=*/true));
  }

  GzipStream Gzip;
  /// The fields that are not yet written.
  ProtobufMessage Profile;
  std::map<std::string, uint64_t, std::less<>> Texts;
  uint64_t TextCount = 0, JobNamesSize = 0;
  std::map<ProfileField, std::map<std::string, uint64_t>> Ids;
  uint64_t SampleCount = 0, CpuNs = 0, FirstNs = UINT64_MAX, LastNs = 0;
};

const Registered<ExportFormat> Entry({"pprof", makeExport<PprofExport>,
                                      ExportFormat::OfSamples |
                                          ExportFormat::Raw});

} // namespace
