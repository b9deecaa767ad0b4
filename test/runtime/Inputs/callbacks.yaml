registries:
  - {name: note, add: 'app::note', key: $0, duplicates: allowed}
jobs:
  - {function: 'app::request', name: $0}
spawns:
  - {call: defer, function: $0, data: $1, stage: deferred}
  - {call: deferOpaque, function: $0, data: $1, opaque-data: true}
