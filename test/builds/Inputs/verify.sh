#!/bin/bash
# Usage: verify.sh LOG COMMAND... Records a build of main.cpp, and checks its log.

set -euo pipefail
rm -rf "$1"
tasktrail run -o "$1" -- "${@:2}"
{
  tasktrail registry "$1"
  tasktrail compiles "$1"
  tasktrail summary "$1" --strict
} | FileCheck "$(dirname "$0")/main.cpp"
