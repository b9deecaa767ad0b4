# POSIX threads.
spawns:
  - call: pthread_create
    function: $2
    data: $3
    thread: true
