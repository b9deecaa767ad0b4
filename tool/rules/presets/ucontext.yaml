# Fibers made with makecontext.
spawns:
  - call: makecontext
    fiber: $0

switches:
  - call: [swapcontext, setcontext]
    to: $-1
