# The loaders of Lua and LuaJIT, which compile source to bytecode. LuaJIT compiles
# that to machine code as it runs, in no call that a rule could name.
compiles:
  - engine: lua
    call: [luaL_loadbuffer, luaL_loadbufferx]
    label: $1
    label-size: $2
    private-label: true
  - engine: lua
    call: luaL_loadstring
    label: $1
    private-label: true
  - engine: lua
    call: [luaL_loadfile, luaL_loadfilex]
    label: $1
  - engine: lua
    call: [lua_load, lua_loadx]
