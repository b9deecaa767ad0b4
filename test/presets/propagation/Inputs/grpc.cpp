// The program of grpc.test.

#include "Inputs/engine.h"
#include <cassert>
#include <future>
#include <grpcpp/alarm.h>
#include <grpcpp/server_builder.h>

// One file compiles sooner than three.
#include "echo.grpc.pb.cc"
#include "echo.pb.cc"
using app::note;
using app::request;

struct Served : grpc::ServerUnaryReactor {
  void OnDone() override { note("served"), delete this; }
};

struct Service : Echo::CallbackService {
  grpc::ServerUnaryReactor *Say(grpc::CallbackServerContext *, const Text *,
                                Text *) override {
    grpc::ServerUnaryReactor *Reactor;
    // CHECK-DAG: served: server > {{[0-9]+}}
    request("server", [&] { Reactor = new Served; });
    Reactor->Finish(grpc::Status::OK);
    return Reactor;
  }
};

struct Call : grpc::ClientUnaryReactor {
  void OnDone(const grpc::Status &) override {
    note("reactor"), Done.set_value();
  }
  grpc::ClientContext Context;
  Text Message;
  grpc::Status Status;
  std::promise<void> Done;
  std::unique_ptr<grpc::ClientAsyncResponseReader<Text>> Reader;
  std::string Name;
};

static void callbacks(Echo::Stub &Stub) {
  Call Plain, Reacting;
  // The site is in the generated code.
  // CHECK-DAG: callback: q > {{[0-9]+}}
  Stub.async()->Say(&Plain.Context, &Plain.Message, &Plain.Message,
                    [&](grpc::Status Result) {
                      note(Result.ok() ? "callback" : "lost");
                      Plain.Done.set_value();
                    });
  Stub.async()->Say(&Reacting.Context, &Reacting.Message, &Reacting.Message,
                    &Reacting);
  // CHECK-DAG: reactor: q > [[#@LINE+1]]
  Reacting.StartCall();
  Plain.Done.get_future().get(), Reacting.Done.get_future().get();
}

static void queues(Echo::Stub &Stub) {
  grpc::CompletionQueue Queue;
  Call Calls[3];
  auto Start = [&](Call &Next, const char *Name) {
    Next.Name = Name;
    Next.Reader = Stub.AsyncSay(&Next.Context, Next.Message, &Queue);
    // CHECK-DAG: a tag: a > [[#@LINE+2]]
    // CHECK-DAG: b tag: b > [[#@LINE+1]]
    Next.Reader->Finish(&Next.Message, &Next.Status, &Next);
  };
  request("a", [&] { Start(Calls[0], "a tag"); });
  request("b", [&] { Start(Calls[1], "b tag"); });
  grpc::Alarm Alarm;
  Calls[2].Name = "alarm";
  gpr_timespec Now = gpr_now(GPR_CLOCK_MONOTONIC);
  // CHECK-DAG: alarm: c > [[#@LINE+1]]
  request("c", [&] { Alarm.Set(&Queue, Now, &Calls[2]); });

  request("loop", [&] {
    void *Tag;
    bool IsOk;
    for (int Left = 3; Queue.Next(&Tag, &IsOk);) {
      note(static_cast<Call *>(Tag)->Name);
      if (!--Left)
        break;
    }
    // CHECK-DAG: after the loop: loop
    note("after the loop");
    Queue.Shutdown();
    assert(!Queue.Next(&Tag, &IsOk));
    // CHECK-DAG: shut down: loop
    note("shut down");
  });
}

int main() {
  Service Echoing;
  auto Server = grpc::ServerBuilder().RegisterService(&Echoing).BuildAndStart();
  auto Stub = Echo::NewStub(Server->InProcessChannel({}));
  request("q", [&] { callbacks(*Stub); });
  queues(*Stub);
  Server->Shutdown();
}
