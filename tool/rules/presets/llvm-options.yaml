# The options of llvm::cl, by name. A second one in the same subcommand ends the
# process inside its constructor.
only-cxx: true

adapters:
  - after: llvm/Support/CommandLine.h
    header: llvm-options

registries:
  - name: llvm-options
    add: [llvm::cl::opt, llvm::cl::list, llvm::cl::bits, llvm::cl::alias]
    remove: llvm::cl::Option::removeArgument
    adapter: __llvm_option
    constant-key: $0
    duplicates: fatal
