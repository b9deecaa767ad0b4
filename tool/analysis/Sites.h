// The listings that read binaries, and no log.

#ifndef TASKTRAIL_ANALYSIS_SITES_H
#define TASKTRAIL_ANALYSIS_SITES_H

#include "analysis/Listing.h"
#include "reader/SiteTables.h"

namespace tasktrail {

/// The sites must outlive the listing.
std::unique_ptr<ListingBase> listSites(ListingOptions Options,
                                       llvm::ArrayRef<TableSite> Sites);

/// A site with the key that was asked for.
struct Candidate : TableSite {
  /// The program has it too.
  bool Linked;
};

/// The adds of a key in the other files, and those only in the program.
std::vector<Candidate> findCandidates(std::string_view Key,
                                      llvm::ArrayRef<TableSite> Program,
                                      llvm::ArrayRef<TableSite> Others);
std::unique_ptr<ListingBase> listCandidates(ListingOptions Options,
                                            llvm::ArrayRef<Candidate> Found);

/// For each object that has any, its first add that the program lacks and whose
/// key is computed at run time. Any key may be among those.
std::vector<TableSite> findUnlinkedComputed(llvm::ArrayRef<TableSite> Program,
                                            llvm::ArrayRef<TableSite> Others);

/// A sentence for each reason that whole files were not instrumented.
std::vector<std::string> describeLeftAlone(llvm::ArrayRef<TableSite> Sites);

} // namespace tasktrail

#endif
