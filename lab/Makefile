# `twinseal lab` builds the lab by itself. This only checks the source.
#   make lint     warnings as errors, and the format, which `make format` mends

FLAGS := -std=c99 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -I../firmware/lib/twinseal/include -Iemulation
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wvla
HAS_MBEDTLS := $(shell $(CC) -fsyntax-only algorithms/mbedtls/sha_256.c 2>/dev/null && echo yes)
SOURCES := $(wildcard algorithms/*.c harness/*.c targets/host/*.c targets/emulated/*.c emulation/counter.c)
SOURCES += $(if $(HAS_MBEDTLS),$(wildcard algorithms/mbedtls/*.c))
FORMATTED := $(shell find . \( -name '*.[ch]' -o -name '*.cpp' \) -not -path '*/.pio/*')

.PHONY: lint format

lint:
	$(CC) $(FLAGS) $(WARNINGS) -Werror -fsyntax-only -DPLUGIN_VERSION=1 -DLAB_PLAN='""' $(SOURCES)
	@if command -v clang-format >/dev/null; then clang-format --dry-run -Werror $(FORMATTED); fi

format:
	clang-format -i $(FORMATTED)
