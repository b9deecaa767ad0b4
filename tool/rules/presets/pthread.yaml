# POSIX threads, and C11's.
spawns:
  - call: [pthread_create, thrd_create]
    function: $-2
    data: $-1
    opaque-data: true
    thread: true

waits:
  - call:
      - pthread_join
      - pthread_timedjoin_np
      - pthread_clockjoin_np
      - pthread_cond_wait
      - pthread_cond_timedwait
      - pthread_cond_clockwait
      - pthread_barrier_wait
      - sem_wait
      - sem_timedwait
      - sem_clockwait
      - sleep
      - usleep
      - nanosleep
      - clock_nanosleep
      - thrd_join
      - thrd_sleep
      - cnd_wait
      - cnd_timedwait
  # For a child process.
  - call: [wait, waitpid, waitid, wait3, wait4]
