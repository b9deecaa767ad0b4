// What the commands that print a listing share: --format, --sort and --top.

#ifndef TASKTRAIL_CLI_LISTINGCOMMAND_H
#define TASKTRAIL_CLI_LISTINGCOMMAND_H

#include "analysis/Listing.h"
#include "cli/LogSession.h"
#include "cli/Printer.h"

namespace tasktrail {

Flag formatFlag();
/// Adds the flags of a listing to a command's own.
std::vector<Flag> withListingFlags(std::vector<Flag> Own);
/// The same, with those of a log too.
std::vector<Flag> withLogListingFlags(std::vector<Flag> Own = {});

using ListingMaker =
    llvm::function_ref<std::unique_ptr<ListingBase>(ListingOptions)>;

class ListingCommand {
public:
  explicit ListingCommand(const Arguments &Given) : Given(Given) {}

  /// Prints a listing of the log at that operand. Returns the exit status.
  llvm::Expected<int> listLog(size_t Operand, ListingMaker Make);
  /// Prints a listing that needs no log.
  llvm::Error listAlone(bool ManyFiles, ListingMaker Make);
  /// Reads the flags, and makes Out.
  llvm::Expected<ListingOptions> prepare();

  /// Of the last listing.
  uint64_t Rows = 0;
  /// " in the selection" if it had one, for a message that something is absent.
  const char *Within = "";
  bool Headings = true;
  /// If so, a note says when the log has no job at all.
  bool IsOfJobs = false;
  /// Prints what follows the rows, before any warning does.
  std::function<void()> PrintFooter;
  std::unique_ptr<Printer> Out;

private:
  const Arguments &Given;
};

} // namespace tasktrail

#endif
