# libuv. A callback is given the request or handle, which libuv reads as well.
spawns:
  - call: uv_queue_work
    function: $2
    data: $1
    keep-data: true
  - call: uv_queue_work
    function: $3
    data: $1
    keep-data: true
  - call: uv_fs_*
    function: $cb
    data: $req
    keep-data: true
  - call:
      - uv_write
      - uv_write2
      - uv_shutdown
      - uv_tcp_connect
      - uv_pipe_connect
      - uv_udp_send
      - uv_random
    function: $-1
    data: $req
    keep-data: true
  - call: [uv_getaddrinfo, uv_getnameinfo]
    function: $2
    data: $1
    keep-data: true
  - call: uv_timer_start
    function: $1
    data: $0
    keep-data: true
  - call: [uv_thread_create, uv_thread_create_ex]
    function: $-2
    data: $-1
    opaque-data: true
    thread: true

waits:
  - call:
      - uv_thread_join
      - uv_cond_wait
      - uv_cond_timedwait
      - uv_sem_wait
      - uv_barrier_wait
      - uv_sleep
