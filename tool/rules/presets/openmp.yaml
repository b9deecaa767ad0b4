# OpenMP's parallel regions and tasks. They are part of the language, so there
# is no function to name.
openmp: true
