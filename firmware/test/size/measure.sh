#!/bin/sh
# Links every function of the library for rv32imc, and prints what it takes. The C library and the
# compiler's helpers, which any program has, are left out of the count. Run it through `make size`.
set -eu

out=$1
library=lib/twinseal
cc="riscv64-unknown-elf-gcc --specs=picolibc.specs -march=rv32imc -mabi=ilp32 -Os -msave-restore -I$library/include"
mkdir -p "$out"

for source in $(find $library/src -name '*.[cS]') test/size/ram.c; do
  case $source in
  */ascon/self_test.c) part=link ;;
  */ascon/*) part=cipher ;;
  */console.c | */settings.c | */own_key.c) part=provisioning ;;
  */update/*) part=updates ;;
  */flash_log/*) part=flashLog ;;
  */diagnostics/*) part=diagnostics ;;
  */setup/*) part=setup ;;
  */ram.c) part=ram ;;
  *) part=link ;;
  esac
  $cc -c "$source" -o "$out/$part-$(basename "$source").o"
done
$cc -nostartfiles -T test/size/parts.ld -Wl,--no-gc-sections,-e,ts_init,--no-warn-rwx-segments "$out"/*.o -o "$out/all.elf"
riscv64-unknown-elf-size -A "$out/all.elf" |
  awk '/^\.(cipher|link|provisioning|updates|flashLog|diagnostics|setup|ram) / { printf "%s\"%s\": %d", n++ ? ", " : "{", substr($1, 2), $2 } END { print "}" }'
rm "$out"/*.o
