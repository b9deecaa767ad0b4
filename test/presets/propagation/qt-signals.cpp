// A queued slot is a task of whoever emitted the signal, and a direct one is part
// of that emitter. Connections otherwise behave as they did.
// REQUIRES: qt
// RUN: rm -rf %t.moc && mkdir %t.moc && %qt_tools/moc %s -o %t.moc/qt-signals.moc
// RUN: %build %strict %s -I%t.moc %qt -o %t && %t && %record %t && %trails
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES

#include "Inputs/engine.h"
#include <QtCore/QCoreApplication>
#include <QtCore/QThread>
#include <QtCore/QTimer>
#include <cassert>
using app::note;
using app::request;

struct Row {
  std::string Text;
};

class Peer : public QObject {
  Q_OBJECT
signals:
  void poked();
  void sent(const Row &, int, Peer *);
public slots:
  void take(const Row &Given, int Number, Peer *From) {
    assert(Number == 7 && sender() == From);
    note(Given.Text);
  }
  void member() { note("member"); }
};

static void drain(QObject &In) {
  QMetaObject::invokeMethod(&In, [] {}, Qt::BlockingQueuedConnection);
}

int main(int Count, char **Arguments) {
  QCoreApplication Application(Count, Arguments);
  QThread Thread;
  Peer Sender, Far, Near;
  Far.moveToThread(&Thread);
  auto Named = [](const QString &Name) { note(Name.toStdString()); };
  auto Unique = Qt::UniqueConnection;
  auto Once =
      Qt::ConnectionType(Qt::QueuedConnection | Qt::SingleShotConnection);
  request("setup", [&] {
    // CHECK-DAG: from a: a > [[#@LINE+3]]
    // CHECK-DAG: from b: b > [[#@LINE+2]]
    // CHECK-DAG: from far: far > {{[0-9]+}}
    assert(QObject::connect(&Sender, &Peer::sent, &Far, &Peer::take, Unique));
    assert(!QObject::connect(&Sender, &Peer::sent, &Far, &Peer::take, Unique));
    // This one is emitted inside Qt.
    // CHECK-DAG: renamed: a > [[#@LINE+1]]
    QObject::connect(&Sender, &QObject::objectNameChanged, &Far, Named);
    // CHECK-DAG: direct: a | b
    QObject::connect(&Sender, &Peer::poked, &Near, [] { note("direct"); });
    // CHECK-DAG: once: a > [[#@LINE+1]]
    QObject::connect(&Sender, &Peer::poked, &Far, [] { note("once"); }, Once);
    // SITES-DAG: :[[#@LINE+1]] {{.*}}given by its name
    QObject::connect(&Near, SIGNAL(poked()), &Far, SLOT(member()));
  });

  // All these are queued before the first runs.
  for (std::string Name : {"a", "b"})
    request(Name, [&] {
      emit Sender.sent({"from " + Name}, 7, &Sender);
      emit Sender.poked();
      Sender.setObjectName("renamed");
    });
  Thread.start();
  drain(Far);
  // On the receiver's own thread, the same connection is direct.
  request("far", [&] {
    QMetaObject::invokeMethod(
        &Far, [&] { emit Sender.sent({"from far"}, 7, &Sender); });
  });
  drain(Far);
  assert(QObject::disconnect(&Sender, &Peer::sent, &Far, &Peer::take));

  request("q", [&] {
    // CHECK-DAG: member: q > [[#@LINE+1]]
    QMetaObject::invokeMethod(&Far, &Peer::member);
    // CHECK-DAG: timer: q > [[#@LINE+1]]
    QTimer::singleShot(1, [] { note("timer"), QCoreApplication::quit(); });
  });
  Application.exec();
  drain(Far);
  Thread.quit();
  Thread.wait();
}

#include "qt-signals.moc"
