// A running program changes its rows while they are read, so each is used only
// where no record says otherwise.

#include "reader/native/Rows.h"
#include "llvm/ADT/STLExtras.h"

using namespace tasktrail;
using namespace tasktrail::native;

std::string native::nameIn(const format::JobRow &Row) {
  std::string Name(Row.Name, std::min<size_t>(Row.NameSize, sizeof(Row.Name)));
  if (Name.size() != Row.NameSize)
    Name += "... [" + std::to_string(Row.NameSize) + " bytes]";
  return Name;
}

std::map<uint32_t, ThreadState> native::readThreadStates(ChunkFile &File) {
  std::map<uint32_t, ThreadState> Lanes;
  forEachRow<format::ThreadRow>(
      File, [&](const format::ThreadRow &Row, uint32_t Lane) {
        Lanes[Lane].Thread = Row;
        return true;
      });
  forEachRow<format::ScopeRow>(
      File, [&](const format::ScopeRow &Row, uint32_t Lane) {
        if (Row.Site >> 31)
          return false;
        std::vector<format::ScopeRow> &Open = Lanes[Lane].Open;
        // A scope passes its nested time down to its slice only as it ends.
        if (!Row.StartTicks || Row.Site)
          for (format::ScopeRow &Outer : llvm::reverse(Open))
            if (!Outer.Site) {
              Outer.NestedTicks += Row.NestedTicks;
              break;
            }
        if (Row.StartTicks && Open.size() < format::MaxScopeRows)
          Open.push_back(Row);
        return true;
      });
  return Lanes;
}

llvm::DenseMap<uint64_t, uint32_t> native::readOpenStages(ChunkFile &File) {
  llvm::DenseMap<uint64_t, uint32_t> Stages;
  if (!File.wrapped())
    return Stages;
  forEachRow<format::ScopeRow>(File,
                               [&](const format::ScopeRow &Row, uint32_t) {
                                 if (Row.StartTicks && !Row.Site)
                                   Stages[Row.task()] = Row.stage();
                                 return true;
                               });
  forEachRow<format::CoroutineRow>(
      File, [&](const format::CoroutineRow &Row, uint32_t) {
        if (Row.Frame)
          Stages[Row.task()] = Row.stage();
        return true;
      });
  return Stages;
}
