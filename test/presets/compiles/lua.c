// Loading a chunk is a compile, and running it is not. What LuaJIT compiles as it
// runs is not seen, and that is said.
// REQUIRES: lua, luajit
// DEFINE: %{check} = %record --labels=full %t %t.lua && %figures %t.log | FileCheck %s
// RUN: echo 'return 4' > %t.lua
// RUN: %build_c %strict %s $(pkg-config --cflags --libs lua5.4) -o %t && %{check}
// RUN: %build_c %strict %s $(pkg-config --cflags --libs luajit) -o %t && %{check}
// RUN: tasktrail compiles %t.log 2>&1 | grep 'has loaded LuaJIT'
// RUN: %record %t %t.lua && not grep -r secret %t.log
#include <lauxlib.h>

static const char *readNothing(lua_State *State, void *Data, size_t *Size) {
  return (void)State, *Size = 0, Data;
}

int main(int Count, char **Arguments) {
  lua_State *State = luaL_newstate();
  // CHECK: lua secret=1 lua.c:[[@LINE+1]]{{$}}
  int Failed = luaL_dostring(State, "secret=1");
  // CHECK-NEXT: lua secret=1 lua.c:[[@LINE+1]] again
  Failed |= luaL_loadbuffer(State, "secret=1 and more", 8, "chunk");
  // CHECK-NEXT: lua {{.*}}.lua lua.c:[[@LINE+1]]{{$}}
  Failed |= luaL_loadfile(State, Arguments[Count - 1]);
  // CHECK-NEXT: lua - lua.c:
  // CHECK-NEXT: end
#if LUA_VERSION_NUM == 501
  return Failed | lua_load(State, readNothing, 0, "empty");
#else
  return Failed | lua_load(State, readNothing, 0, "empty", 0);
#endif
}
