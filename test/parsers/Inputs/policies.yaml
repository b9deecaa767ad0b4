registries:
  - {name: first, add: first, remove: dropFirst, key: $0, duplicates: first-wins}
  - {name: last, add: last, key: $0, duplicates: last-wins}
  - {name: both, add: both, remove: dropBoth, key: $0}
  - {name: allowed, add: allowed, key: $0, duplicates: allowed}
  - {name: table, add: 'Table::add', key: $0, instance: this}
