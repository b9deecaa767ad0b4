#!/bin/bash
# Makes the files that README.md lists, with an installation of the release.
#
# Usage: make.sh PREFIX

set -euo pipefail
inputs=$(cd "$(dirname "$0")" && pwd)
prefix=$(realpath "$1")

# In namespaces of its own, so that no name of this machine reaches a file.
record() {
  hostname example
  mount -t tmpfs none /srv
  mkdir /srv/example && cd /srv/example
  cp -r "$prefix"/{bin,include,lib} "$inputs"/{program.cpp,rules.yaml} .
  PATH=$PWD/bin:$PATH
  local compiler
  compiler=$(tasktrail flags --compiler)
  "$compiler" -std=c++20 -Oz -S -fno-ident -fno-addrsig -fno-verbose-asm program.cpp -Iinclude \
    -fplugin=lib/tasktrail.so -fplugin-arg-tasktrail-rules=rules.yaml
  "$compiler" program.s -o program -Llib -ltasktrail -Wl,-rpath,"$PWD/lib"
  # Frames are named from the files on disk, so no file may be found later.
  cp "$("$compiler" -print-file-name=libc.so.6)" lib

  tasktrail run -o whole -- ./program
  tasktrail run -o counted --detail=count --labels=full --clock=monotonic -- ./program
  tasktrail run -o killed -- ./program killed || test $? = 137
  tasktrail run -o forked -- ./program forked
  tasktrail run -o full --max-size=8192 -- ./program many
  tasktrail run -o large -- ./program large
  for rank in 0 1; do
    RANK=$rank tasktrail run -o profiled --stages=join --task-limit=2 -- ./program busy
  done

  gzip -9n <program.s >"$inputs/program.s.gz"
  rm -rf "$inputs/logs" && mkdir "$inputs/logs"
  for log in {whole,counted,killed,forked,full,large,profiled}/*.ttlog; do
    mkdir -p "$inputs/logs/${log%/*}"
    gzip -9n <"$log" >"$inputs/logs/$log.gz"
  done
}
export -f record
inputs=$inputs prefix=$prefix unshare --map-root-user --mount --uts --pid --fork --mount-proc \
  bash -euo pipefail -c record

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$prefix/bin:$PATH
compiler=$(tasktrail flags --compiler)
gzip -dc "$inputs/program.s.gz" | "$compiler" -c -xassembler - -o program.o
"$compiler" -std=c++17 -shared -fPIC -I"$inputs/include" "$inputs/parser.cpp" -o parser.so
python3 "$inputs/outputs.py" keep logs parser sites
