// Decodes the tables of one section, trusting none of their lengths.

#include "reader/SiteTables.h"
#include "reader/Input.h"
#include <cstring>

using namespace llvm;
using namespace tasktrail;

const char *tasktrail::siteKindName(SiteKind Kind) {
  switch (Kind) {
  case SiteKind::Add:
    return "add";
  case SiteKind::Remove:
    return "remove";
  case SiteKind::AddThrough:
    return "add-through";
  case SiteKind::Reset:
    return "reset";
  case SiteKind::Until:
    return "until";
  case SiteKind::Job:
    return "job";
  case SiteKind::JobDetail:
    return "job-detail";
  case SiteKind::Exit:
    return "exit";
  case SiteKind::Spawn:
    return "spawn";
  case SiteKind::SpawnThrough:
    return "spawn-through";
  case SiteKind::Run:
    return "run";
  case SiteKind::Compile:
    return "compile";
  case SiteKind::CompileWait:
    return "compile-wait";
  case SiteKind::CompileSource:
    return "compile-source";
  case SiteKind::File:
    return "file";
  case SiteKind::Switch:
    return "switch";
  case SiteKind::Wait:
    return "wait";
  case SiteKind::Await:
    return "await";
  }
  return "unknown";
}

/// Rest runs from the record to the end of its table.
bool SiteTables::readRecord(StringRef Rest, StringRef Object) {
  SiteRecord Record;
  std::memcpy(&Record, Rest.data(), sizeof(Record));
  bool Sound = true;
  auto Text = [&](uint32_t Field) -> StringRef {
    size_t End = Rest.find('\0', Field);
    Sound &= !Field || End != StringRef::npos;
    return Field && Sound ? Strings.save(Rest.slice(Field, End)) : StringRef();
  };
  StringRef Rule = Text(Record.Rule), File = Text(Record.File);
  StringRef Function = Text(Record.Function), Macro = Text(Record.Macro);
  StringRef Key = Text(Record.Key), Skipped = Text(Record.Skipped);
  if (!Sound)
    return false;

  auto Of = [](StringRef Saved) { return uintptr_t(Saved.data()); };
  if (!Seen.insert({uintptr_t(Record.Kind), Record.Line, Record.Column,
                    Of(Rule), Of(File), Of(Function), Of(Macro), Of(Key),
                    Of(Skipped), Of(Object)})
           .second)
    return true;
  const records::Site *At = &Places.emplace_back(
      records::Site{File, Record.Line, Record.Column, Function, Macro, Object});
  TableSite &Added =
      Sites.emplace_back(TableSite{Record.Kind, Rule, {}, {}, At, Path, In});
  if (Record.Key)
    Added.Key = Key;
  if (Record.Skipped)
    Added.Skipped = Skipped;
  return true;
}

Error SiteTables::readSection(StringRef Bytes, StringRef Object) {
  Object = Strings.save(Object);
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    SiteTableHeader Header = {};
    std::memcpy(&Header, Bytes.data(), std::min(Bytes.size(), sizeof(Header)));
    if (Header.Magic == SiteTableMagic && Header.Version > SiteTableVersion)
      return fileError(Object, "its site table has version " +
                                   Twine(Header.Version) +
                                   "; use a newer tasktrail");
    bool Sound = Header.Magic == SiteTableMagic &&
                 Header.Size <= Bytes.size() &&
                 Header.RecordSize >= sizeof(SiteRecord) &&
                 sizeof(Header) + uint64_t(Header.Count) * Header.RecordSize <=
                     Header.Size;
    for (size_t Index = 0; Sound && Index != Header.Count; ++Index)
      Sound = readRecord(
          Bytes.slice(sizeof(Header) + Index * Header.RecordSize, Header.Size),
          Object);
    if (!Sound)
      return fileError(Object, "its site table is damaged");
    Bytes = Bytes.drop_front(Header.Size);
  }
  return Error::success();
}
