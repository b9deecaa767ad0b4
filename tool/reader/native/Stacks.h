// Stacks that are kept as the log stores them, and named when first asked.

#ifndef TASKTRAIL_READER_NATIVE_STACKS_H
#define TASKTRAIL_READER_NATIVE_STACKS_H

#include "reader/Symbolizer.h"

namespace tasktrail::native {

/// The modules of one process.
struct ModuleTable {
  explicit ModuleTable(Sink &Owner) : Owner(Owner) {}
  const Module *find(uint32_t Number) const {
    auto Found = Entries.find(Number);
    return Found == Entries.end() ? nullptr : &Found->second;
  }

  Sink &Owner;
  std::map<uint32_t, Module> Entries;
};

class StoredStack : public records::Stack {
public:
  const std::vector<records::Site> &frames() const final;

protected:
  struct Frame {
    const Module *In;
    uint64_t Address;
  };
  StoredStack(const ModuleTable &Modules, std::string_view Stored)
      : Modules(Modules), Stored(Stored) {}
  virtual std::vector<records::Site> name(llvm::ArrayRef<Frame> Frames,
                                          Symbolizer &Names) const = 0;

private:
  const ModuleTable &Modules;
  std::string_view Stored;
  mutable std::optional<std::vector<records::Site>> Named;
};

/// The callers of a registration's function, without the loader's.
class CallerStack final : public StoredStack {
public:
  CallerStack(const ModuleTable &Modules, std::string_view Stored,
              uint32_t Wanted)
      : StoredStack(Modules, Stored), Wanted(Wanted) {}

private:
  std::vector<records::Site> name(llvm::ArrayRef<Frame> Frames,
                                  Symbolizer &Names) const override;
  uint32_t Wanted;
};

class SampleStack final : public StoredStack {
public:
  SampleStack(const ModuleTable &Modules, std::string_view Stored)
      : StoredStack(Modules, Stored) {}

private:
  std::vector<records::Site> name(llvm::ArrayRef<Frame> Frames,
                                  Symbolizer &Names) const override;
};

} // namespace tasktrail::native

#endif
