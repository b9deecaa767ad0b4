# libuv. A callback is given the request or handle, which libuv reads as well.
spawns:
  - call: [uv_listen, uv_poll_start, uv_fs_event_start]
    skip: $cb
    because: a standing callback serves whatever arrives, and not whoever set it
  - call: [uv_read_start, uv_udp_recv_start]
    skip: $2
    because: a standing callback serves whatever arrives, and not whoever set it
  - call: [uv_signal_start, uv_fs_poll_start]
    skip: $1
    because: a standing callback serves whatever arrives, and not whoever set it
  - call: uv_spawn
    skip: $options
    because: the callback is a field of the options, which are the caller's own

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
      - uv_pipe_connect2
      - uv_udp_send
      - uv_random
    function: $-1
    data: $req
    keep-data: true
  - call: [uv_getaddrinfo, uv_getnameinfo]
    function: $2
    data: $1
    keep-data: true
  - call:
      - uv_timer_start
      - uv_idle_start
      - uv_prepare_start
      - uv_check_start
      - uv_signal_start_oneshot
      - uv_close
      - uv_tcp_close_reset
    function: $1
    data: $0
    keep-data: true
  # An async handle's callback runs for whoever sends it.
  - call: uv_async_init
    function: $2
    data: $1
    keep-data: true
    stands: true
  - call: uv_async_send
    object: $0
    posts: true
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
