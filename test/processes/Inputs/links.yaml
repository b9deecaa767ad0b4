jobs:
  - {function: query, name: $Own.Job, link: $Own.Link}
  - {function: serve, part-of: $0, link: $Own.Link}
compiles:
  - {engine: plan, call: compile, label: $Job}
