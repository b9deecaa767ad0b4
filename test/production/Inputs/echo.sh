# shellcheck shell=bash
# Talks to a program that was built from echo.cpp.

# Sets pid.
start() {
  rm -f to from && mkfifo to from
  "$@" <to >from &
  exec 3>to 4<from
  read -r pid <&4 && test "$pid"
}

ask() {
  for line; do
    echo "$line" >&3 && read -r _ <&4 || return
  done
}

finish() {
  exec 3>&- && wait $!
}
