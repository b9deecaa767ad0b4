// The program that the build runs to define the functions of Embedded.h:
//
//   tasktrail-embed OUTPUT FILE...
//
// It parses each preset's YAML, which every compile would otherwise have to.

#include "rules/Document.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace tasktrail::rules;

/// Writes a row of the table. Returns false, and says why, if it cannot.
static bool embed(StringRef Path, raw_ostream &Out) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer) {
    errs() << Path << ": error: " << Buffer.getError().message() << "\n";
    return false;
  }
  Source File{Path.str(), (*Buffer)->getBuffer().str()};
  std::vector<Fault> Faults;
  std::string Packed;
  if (Path.ends_with(".yaml"))
    Packed = packDocuments(readDocuments(File, Faults));
  for (const Fault &Each : Faults)
    errs() << Each.Where.str() << ": error: " << Each.Message << "\n";
  Out << "{";
  for (StringRef Field :
       {sys::path::stem(Path), StringRef(File.Text), StringRef(Packed)}) {
    Out << "{\"";
    Out.write_escaped(Field) << "\", " << Field.size() << "},\n";
  }
  Out << "},\n";
  return Faults.empty();
}

int main(int Count, char **Words) {
  if (Count < 2)
    return 1;
  std::string Code;
  raw_string_ostream Out(Code);
  Out << "#include \"rules/Embedded.h\"\nnamespace tasktrail::rules {\n";
  for (auto [Function, Extension] :
       {std::pair("presetFiles", ".yaml"), std::pair("adapterFiles", ".h")}) {
    Out << "llvm::ArrayRef<EmbeddedFile> " << Function
        << "() {\nstatic constexpr EmbeddedFile Files[] = {\n";
    for (StringRef Path : ArrayRef(Words + 2, Words + Count))
      if (Path.ends_with(Extension) && !embed(Path, Out))
        return 1;
    Out << "};\nreturn Files;\n}\n";
  }
  Out << "}\n";
  if (Error Failed = writeToOutput(Words[1], [&](raw_ostream &File) {
        File << Code;
        return Error::success();
      })) {
    errs() << "error: " << toString(std::move(Failed)) << "\n";
    return 1;
  }
}
