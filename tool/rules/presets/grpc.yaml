# gRPC's C++ interface: its callbacks, its reactors and its completion queues.
only-cxx: true

spawns:
  - call:
      - grpc::internal::CallbackUnaryCall
      - grpc::TemplatedGenericStub::UnaryCall
    callable: $on_completion
    copies: true
  - call: grpc::Alarm::Set
    callable: $f
    copies: true

  # Each reaction is a slice of the one task of its reactor.
  - call:
      - grpc::Client*Reactor::StartCall
      - grpc::ServerUnaryReactor::ServerUnaryReactor
      - grpc::ServerReadReactor::ServerReadReactor
      - grpc::ServerWriteReactor::ServerWriteReactor
      - grpc::ServerBidiReactor::ServerBidiReactor
    object: this
    runs-in: [grpc::Client*Reactor::On*, grpc::Server*Reactor::On*]

  - call:
      - grpc::Service::RequestAsync*
      - grpc::AsyncGenericService::RequestCall
    skip: $tag
    because: the tag stands for whichever call arrives, which is no work of whoever asks
  - call: grpc::ServerContextBase::AsyncNotifyWhenDone
    skip: $tag
    because: the tag is given before there is a call that it could belong to
  - call:
      - grpc::*Async*er::*
      - grpc::*Async*erInterface::*
      - grpc::internal::*Async*Interface::*
      - grpc::internal::ClientAsync*Factory::Create
      - grpc::TemplatedGenericStub::Call
      - grpc::ChannelInterface::NotifyOnStateChange
      - grpc::Alarm::Set
      - grpc::Alarm::Alarm
    object: $tag
    posts: true
    taken-in: [grpc::CompletionQueue::Next, grpc::CompletionQueue::AsyncNext]

waits:
  - call:
      - grpc::CompletionQueue::Next
      - grpc::CompletionQueue::AsyncNext
      - grpc::internal::BlockingUnaryCall
      - grpc::internal::ReaderInterface::Read
      - grpc::internal::WriterInterface::Write
      - grpc::internal::ClientStreamingInterface::Finish
      - grpc::ChannelInterface::WaitForConnected
      - grpc::ServerInterface::Wait
