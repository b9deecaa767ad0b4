// The rows that the page loads on demand, and the text that they share.
//
// Rows are kept in stores, and a store is cut into shards. While the shards are
// few they go into index.html. Otherwise each is a script in files/data, since
// a page that was opened from disk may load a script but may not fetch a file.

#ifndef TASKTRAIL_REPORT_DATA_DATA_H
#define TASKTRAIL_REPORT_DATA_DATA_H

#include "report/Folder.h"
#include "report/data/Row.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace tasktrail::report {

/// Within files/, where no parser may take the name.
constexpr char DataFolder[] = "data";

class Data {
public:
  explicit Data(Folder &Target) : Target(Target) {}

  /// Only for text of which a log has a bounded amount: it stays in memory.
  SharedText share(std::string_view Text);
  /// As displaySite, stageName and processName give them.
  SharedText share(const records::Site *At);
  SharedText share(const records::Stage *In);
  SharedText share(const records::Process *Proc);
  /// Of a field that is not a number.
  std::string_view textOf(const Field &Of) const {
    return Of.Is == Field::Type::Shared ? Texts[Of.Number - 1] : Of.Text;
  }

  /// When the process began, on the axis that all processes share. The axis
  /// counts from the first one, as Unix times are too large for a script.
  int64_t originOf(const records::Process &Proc);

  /// Returns the shard's name, which is its hash. So a page that is still open
  /// never takes a later report's shards for its own.
  std::string addShard(std::string Json);

  /// The index of each store, by its name.
  Value::Map Stores;
  /// The JSON of each shard by its name; empty for one that is in a file.
  std::map<std::string, std::string> Shards;

private:
  template <class Describe> SharedText cached(const void *Of, Describe Text);
  void moveToFile(const std::string &Name, std::string &Json);

  Folder &Target;
  uint64_t ShardBytes = 0;
  std::optional<uint64_t> FirstUnixNs;
  llvm::StringMap<SharedText> Numbers;
  std::vector<std::string_view> Texts;
  llvm::DenseMap<const void *, SharedText> Described;
};

} // namespace tasktrail::report

#endif
