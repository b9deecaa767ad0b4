# Qt 6's pools, threads, futures, timers and queued calls.
only-cxx: true

adapters:
  - after: QtCore/qobject.h
    beside: QMetaType
    header: qt-slots
  - after: QtCore/qobject.h
    beside: QMetaType
    header: qt-signals
  - after: QtCore/qthread.h
    header: qt-runners

spawns:
  - call:
      - QThreadPool::start
      - QThreadPool::tryStart
      - QThreadPool::startOnReservedThread
      - QRunnable::create
    callable: $functionToRun
    copies: true
  # A continuation has its task already, and so has an engine.
  - call: [QThreadPool::start, QThreadPool::tryStart, QThreadPool::startOnReservedThread]
    adapt: $runnable
    adapter: __qt_runnable
    through: [QtConcurrent::run, QtConcurrent::QTaskBuilder::spawn]
    except:
      - QtPrivate::*Continuation::runImpl
      - QtConcurrent::ThreadEngine::startAsynchronously
    runs-in: QRunnable::run
    runs-once: true
  # An engine maps or filters a sequence, on any number of threads.
  - call: QtConcurrent::ThreadEngine::startAsynchronously
    object: this
    through: [QtConcurrent::map*, QtConcurrent::filter*, QtConcurrent::blocking*]
    runs-in:
      - QtConcurrent::ThreadEngineBase::threadFunction
      - QtConcurrent::ThreadEngineBase::asynchronousFinish

  - call: QThread::create
    callable: $0
    copies: true
    thread: true
  - call: QThread::start
    adapt: $0
    adapter: __qt_thread
    thread: true
    runs-in: QThread::run
    runs-once: true

  - call: [QFuture::then, QFuture::onFailed, QFuture::onCanceled]
    callable: $-1
    copies: true

  # Each of these ends in a call that hands Qt a slot object.
  - call: QMetaObject::invokeMethodImpl
    adapt: $slot
    adapter: __qt_call
    through: [QMetaObject::invokeMethod, QTimer::singleShot]
  - call: [QTimer::singleShotImpl, QMetaObject::invokeMethodImpl]
    adapt: $slotObj
    adapter: __qt_call
    except: QTimer::singleShotImpl
  - call: QObject::connect
    adapt: $slot
    adapter: __qt_connecting
    except: QObject::connect
  - call: QObject::connectImpl
    adapt: $slot
    adapter: __qt_connect

  - call: [QObject::connect, QMetaObject::invokeMethod, QTimer::singleShot]
    skip: $member
    because: a slot that is given by its name is queued and called inside Qt
  - call: QObject::connect
    skip: $method
    because: a slot that is given by its name is queued and called inside Qt
  - call: QCoreApplication::postEvent
    skip: $event
    because: an event is delivered inside Qt

waits:
  - call:
      - QThread::wait
      - QThread::sleep
      - QThread::msleep
      - QThread::usleep
      - QThread::exec
      - QEventLoop::exec
      - QThreadPool::waitForDone
      - QFuture::waitForFinished
      - QFuture::result
      - QFuture::resultAt
      - QFuture::results
      - QFuture::takeResult
      - QFutureWatcherBase::waitForFinished
      - QFutureSynchronizer::waitForFinished
      - QSemaphore::acquire
      - QWaitCondition::wait
      - QtConcurrent::blocking*
