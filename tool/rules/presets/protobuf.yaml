# The .proto files that generated code adds to protobuf's pool, by their path. A
# second one ends the process.
registries:
  - name: protobuf
    add: google::protobuf::internal::AddDescriptorsRunner
    key: $0->filename
    duplicates: fatal
