#!/bin/bash
# Usage: emulated.sh TRIPLE COMPILER ARGUMENT... Compiles for another architecture.
# A program is replaced by a script that runs it under qemu-user.

set -euo pipefail
triple=$1 output=a.out last=
shift
"$@" --target="$triple"
for word; do
  [[ $word != -c && $word != -shared ]] || exit 0
  [[ $last != -o ]] || output=$word
  last=$word
done
program=$(dirname "$(realpath "$output")")/$triple/$(basename "$output")
mkdir -p "$(dirname "$program")"
mv "$output" "$program"
printf '#!/bin/bash\nexec qemu-%s -L /usr/%s %q "$@"\n' "${triple%%-*}" "$triple" "$program" >"$output"
chmod +x "$output"
