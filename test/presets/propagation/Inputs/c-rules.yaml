registries:
  - {name: note, add: note, key: $0, duplicates: allowed}
jobs:
  - function: query
