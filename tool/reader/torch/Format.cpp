// Reads PyTorch's TORCH_TRACE logs.

#include "reader/Log.h"
#include "reader/torch/Translator.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tasktrail::torch {
namespace {

bool isUtf16(StringRef Start) {
  return hasUTF16ByteOrderMark({Start.data(), Start.size()});
}

bool hasRecord(StringRef Text) {
  bool Found = false;
  Scanner Lines({}, Payloads::Skip,
                [&](Entry &Next) { Found |= !Next.Json.empty(); });
  for (constexpr size_t Step = 4096; !Found && !Text.empty();
       Text = Text.substr(Step))
    Lines.feed(Text.take_front(Step));
  Lines.finish();
  return Found;
}

bool recognizes(StringRef Start, StringRef Path) {
  if (!Start.empty() &&
      sys::path::filename(Path).starts_with("dedicated_log_torch_trace"))
    return true;
  if (!isUtf16(Start))
    return hasRecord(Start);
  std::string Narrow = Start.str();
  llvm::erase(Narrow, '\0');
  return hasRecord(Narrow);
}

/// Names the ways of saving a log that would leave none of it readable.
Error checkEncoding(Input &File) {
  std::string Start(64 << 10, '\0');
  Start.resize(File.read(0, Start.data(), Start.size()));
  if (isUtf16(Start))
    return fileError(File.name(), "the log is saved as UTF-16; convert it with "
                                  "`iconv -f UTF-16 -t UTF-8`");
  if (!StringRef(Start).contains('\n') && StringRef(Start).contains("}\rV"))
    return fileError(File.name(), "its lines end in a carriage return alone; "
                                  "convert it with `tr '\\r' '\\n'`");
  return Error::success();
}

Error read(Input &File, Sink &Into) {
  if (Error Failed = checkEncoding(File))
    return Failed;

  // The survey takes about a fifth of the time.
  double Done = 0, Size = double(File.size());
  auto Advance = [&](double Bytes) {
    Into.Progress(std::min(1.0, (Done += Bytes) / Size));
  };
  std::vector<SurveyedProcess> Processes =
      survey(File, [&](size_t Bytes) { Advance(0.2 * double(Bytes)); });
  if (Processes.empty())
    return fileError(File.name(), "there is no TORCH_TRACE record in it");

  for (const SurveyedProcess &Process : Processes) {
    if (Process.Extents.empty() || !Into.selects(Process.Rank))
      continue;
    Translator Records(Into, File.name(), Process);
    for (const Extent &Part : Process.Extents)
      scan(
          File, Part, Payloads::Keep,
          [&](Entry &Next) {
            if (Next.Rank == Part.Rank)
              Records.add(Next);
          },
          [&](size_t Bytes) { Advance(0.8 * double(Bytes)); });
    Records.finish();
  }
  return Error::success();
}

const Registered<InputFormat> Format({FormatName, recognizes, read});

} // namespace
} // namespace tasktrail::torch
