# POSIX threads, and C11's.
spawns:
  - call: [pthread_create, thrd_create]
    function: $-2
    data: $-1
    opaque-data: true
    thread: true
