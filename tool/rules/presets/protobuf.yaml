# The .proto files that generated code adds to protobuf's pool, by their path. A
# second one ends the process.
only-cxx: true

registries:
  - name: protobuf
    add:
      - google::protobuf::internal::AddDescriptorsRunner
      - google::protobuf::internal::AddDescriptors
    # The library calls the latter again, for a file's imports and for reflection.
    except:
      - google::protobuf::internal::AddDescriptorsRunner
      - google::protobuf::internal::A*Descriptors*
      - google::protobuf::A*Descriptors*
    key: $0->filename
    duplicates: fatal
