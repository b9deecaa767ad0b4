# The files that rcc compiles into a program, by their path.
only-cxx: true

adapters:
  - mentions: qRegisterResourceData
    header: qt-resources

registries:
  - name: qt-resources
    add: qRegisterResourceData
    adapter: __qt_resources
    duplicates: first-wins
