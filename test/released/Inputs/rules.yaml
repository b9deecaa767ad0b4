# Every section and key that the first release had, for program.cpp.
presets: [pthread, ucontext]

registries:
  - name: udf
    add: Table::add
    key: [$Space, $Name]
    instance: this
    duplicates: last-wins
    remove: Table::drop
    remove-key: [$0, $-1]
    through: addBuiltin
    except: selfTest
  - {name: codec, add: Codec, key: $0, aliases: $Aliases, duplicates: first-wins}
  - {name: port, add: addPort, key: $T0::Number, duplicates: both}
  - {name: offset, add: addOffset, key: $0, duplicates: fatal}
  - {name: note, add: note, key: $0, duplicates: allowed}

factories: [make]
---
jobs:
  - {function: request, name: $Query.name()}
  - {function: session, name: $Name}

spawns:
  - {call: runNow, callable: $Work, stage: $Stage, through: runLater, except: selfTest}
  - {call: post, callable: $0, only-void: true}
  - {call: onThread, callable: $0, stage: thread, thread: true}
  - {call: watch, function: $Callback, data: $Data, keep-data: true, stage: callback}
  - {call: enqueue, object: $0, runs-in: drive, runs-on: $1, stage: object}
  - {call: enqueueOwned, object: $0, runs-in: Driver::run, stage: $0->Stage}
  - {call: launch, coroutine: $0, stage: coroutine}
  - {call: makeFiber, fiber: $0, stage: fiber}

switches:
  - {call: jump, to: $To}

compiles:
  - {engine: expr, call: compile, label: $0, waits: awaitCode, except: selfTest}
  - {engine: sql, call: prepare, label: $Text, label-size: $Size, private-label: true}
