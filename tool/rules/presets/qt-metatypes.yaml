# Qt's metatypes, by the name that they are registered under, or else by their
# own. A type may be registered any number of times.
only-cxx: true

registries:
  - name: qt-metatypes
    add: [qRegisterMetaType, qRegisterNormalizedMetaType]
    key: $0
    duplicates: allowed
  - name: qt-metatypes
    add: qRegisterMetaType
    key: $T0
    duplicates: allowed
  # Since Qt 6.5 it may be given a QMetaType.
  - name: qt-metatypes
    add: qRegisterMetaType
    key: $0.name()
    duplicates: allowed
  # Qt warns of a second converter between two types, and ignores it.
  - name: qt-converters
    add: QMetaType::registerConverter
    key: [$T0, $T1]
    duplicates: first-wins
