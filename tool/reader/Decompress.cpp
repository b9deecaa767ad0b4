// gzip and zstd as streams. LLVM's wrappers need the whole size in advance.

#include "reader/Decompress.h"
#include "llvm/Support/Errno.h"
#include <unistd.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

using namespace llvm;
using namespace tasktrail;

class Decompressor::Codec {
public:
  virtual ~Codec() = default;
  /// Consumes some of From, and returns how many bytes of output it wrote.
  virtual size_t step(StringRef &From, std::vector<char> &Into) = 0;

  /// The input so far is a complete compressed stream, so it may end here.
  bool Complete = false;
  std::string Damage;
};

namespace {

constexpr size_t InflatedBlockSize = 128 << 10;
constexpr StringLiteral GzipMagic = "\x1f\x8b", ZstdMagic = "\x28\xb5\x2f\xfd";

class Gzip final : public Decompressor::Codec {
public:
  Gzip() { inflateInit2(&Stream, MAX_WBITS + 16); }
  ~Gzip() override { inflateEnd(&Stream); }

  size_t step(StringRef &From, std::vector<char> &Into) override {
    // Files that were joined with cat are one stream.
    if (Complete)
      inflateReset(&Stream);
    Stream.next_in = From.bytes_begin();
    Stream.avail_in = From.size();
    Stream.next_out = reinterpret_cast<Bytef *>(Into.data());
    Stream.avail_out = Into.size();
    int Result = inflate(&Stream, Z_NO_FLUSH);
    From = From.take_back(Stream.avail_in);
    Complete = Result == Z_STREAM_END;
    if (!Complete && Result != Z_OK && Result != Z_BUF_ERROR)
      Damage = std::string("gzip: ") + (Stream.msg ? Stream.msg : "bad data");
    return Into.size() - Stream.avail_out;
  }

private:
  z_stream Stream = {};
};

class Zstd final : public Decompressor::Codec {
public:
  ~Zstd() override { ZSTD_freeDStream(Stream); }

  size_t step(StringRef &From, std::vector<char> &Into) override {
    ZSTD_inBuffer In = {From.data(), From.size(), 0};
    ZSTD_outBuffer Out = {Into.data(), Into.size(), 0};
    size_t Result = ZSTD_decompressStream(Stream, &Out, &In);
    From = From.drop_front(In.pos);
    Complete = Result == 0;
    if (ZSTD_isError(Result))
      Damage = std::string("zstd: ") + ZSTD_getErrorName(Result);
    return Out.pos;
  }

private:
  ZSTD_DStream *Stream = ZSTD_createDStream();
};

} // namespace

bool Decompressor::recognizes(StringRef Start) {
  return Start.starts_with(GzipMagic) || Start.starts_with(ZstdMagic);
}

Decompressor::Decompressor(int File)
    : File(File), Raw(InflatedBlockSize), Unpacked(InflatedBlockSize) {}
Decompressor::~Decompressor() = default;

Error Decompressor::refill() {
  size_t Size = 0;
  while (Size != Raw.size()) {
    ssize_t Got = sys::RetryAfterSignal(-1, ::read, File, Raw.data() + Size,
                                        Raw.size() - Size);
    if (Got < 0)
      return errorCodeToError(errnoAsErrorCode());
    if (!Got)
      break;
    Size += Got;
  }
  Pending = StringRef(Raw.data(), Size);
  if (!std::exchange(Started, true)) {
    if (Pending.starts_with(GzipMagic))
      Decoder = std::make_unique<Gzip>();
    else if (Pending.starts_with(ZstdMagic))
      Decoder = std::make_unique<Zstd>();
  }
  return Error::success();
}

Expected<StringRef> Decompressor::next() {
  while (!Decoder || Decoder->Damage.empty()) {
    if (Pending.empty())
      if (Error Failed = refill())
        return std::move(Failed);
    bool AtEnd = Pending.empty();
    if (!Decoder || (AtEnd && Decoder->Complete))
      return std::exchange(Pending, StringRef());
    if (size_t Size = Decoder->step(Pending, Unpacked))
      return StringRef(Unpacked.data(), Size);
    if (AtEnd && !Decoder->Complete)
      Decoder->Damage = "the compressed data is cut off";
  }
  return createStringError(inconvertibleErrorCode(), Decoder->Damage);
}
