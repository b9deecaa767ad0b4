# SQLite's compiler, which turns SQL into bytecode.
compiles:
  - engine: sqlite
    call: [sqlite3_prepare, sqlite3_prepare_v2, sqlite3_prepare_v3]
    label: $1
    label-size: $2
    private-label: true
  - engine: sqlite
    call: [sqlite3_prepare16, sqlite3_prepare16_v2, sqlite3_prepare16_v3]
