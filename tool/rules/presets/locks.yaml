# Mutexes, as waits. Programs take them very often, so this preset is on only
# where a rules file names it.
waits:
  - call:
      - std::lock_guard::lock_guard
      - std::scoped_lock::scoped_lock
      - std::unique_lock::unique_lock
      - std::shared_lock::shared_lock
      - std::lock
      - std::*mutex::lock
      - std::*_lock::lock
      - std::*::lock_shared
      - std::*::try_lock_for
      - std::*::try_lock_until
      - std::*::try_lock_shared_for
      - std::*::try_lock_shared_until
      - pthread_mutex_lock
      - pthread_mutex_timedlock
      - pthread_mutex_clocklock
      - pthread_rwlock_rdlock
      - pthread_rwlock_wrlock
      - pthread_rwlock_timedrdlock
      - pthread_rwlock_timedwrlock
      - pthread_rwlock_clockrdlock
      - pthread_rwlock_clockwrlock
      - mtx_lock
      - mtx_timedlock
      - uv_mutex_lock
      - uv_rwlock_rdlock
      - uv_rwlock_wrlock
    lock: true
