# Builds for this computer. PlatformIO builds for boards; see platformio.ini.
#   make host     the application on the POSIX port
#   make library  the library and the POSIX port, which run-host.sh links an application of yours with
#   make unit     the unit tests; puppet, fuzz, libfuzzer and the files in test/tools are goals too
#   make size     the library's flash and RAM on an ESP32-C3, as JSON
#   make lint     warnings as errors, and the format, which `make format` mends
# MBEDTLS=no leaves mbedTLS out even where it is installed.

BUILD ?= build
CFLAGS ?= -O1 -g

LIBRARY := $(filter-out lib/twinseal/src/esp32/%,$(wildcard lib/twinseal/src/*.c lib/twinseal/src/*/*.c))
PORTED := $(LIBRARY) $(wildcard posix/*.c)
HOST := $(PORTED) app/app.c
RIG := $(wildcard test/rig/*.c)
HEADERS := $(shell find lib app posix test -name '*.h')
FORMATTED := $(shell find . \( -name '*.[ch]' -o -name '*.cpp' \) -not -path './build/*' -not -path '*/.pio/*')
NO_VALGRIND := $(if $(shell command -v valgrind),,test/tools/secrets.c)
# Only long runs of schedules need the addon, whose headers some installations of Node lack.
NODE_HEADERS = -isystem "$(shell node -p 'path.join(process.execPath, "../../include/node")')"
NO_ADDON = $(shell $(CC) $(FLAGS) $(NODE_HEADERS) -E test/puppet/addon.c >/dev/null 2>&1 || echo test/puppet/addon.c)
AS_ADDON = -shared -fPIC -fvisibility=hidden $(if $(filter Darwin,$(shell uname)),-undefined dynamic_lookup)

BASE := -std=c99 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -Ilib/twinseal/include
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

BREW := $(firstword $(wildcard $(foreach root,/opt/homebrew /usr/local,$(root)/opt/mbedtls@3 $(root)/opt/mbedtls)))
MBEDTLS_FLAGS := -DTS_WITH_MBEDTLS $(if $(BREW),-isystem $(BREW)/include)
MBEDTLS_LIBS := $(if $(BREW),-L$(BREW)/lib) -lmbedtls -lmbedx509 -lmbedcrypto
ifndef MBEDTLS
MBEDTLS := $(shell $(CC) $(BASE) $(MBEDTLS_FLAGS) -fsyntax-only lib/twinseal/src/mbedtls/primitives.c posix/tls.c \
	2>/dev/null && echo yes || echo no)
endif
ifeq ($(MBEDTLS),yes)
FLAGS := $(BASE) $(MBEDTLS_FLAGS)
LIBS := $(MBEDTLS_LIBS) -lm
OUT := $(BUILD)/mbedtls
else
FLAGS := $(BASE)
LIBS := -lm
OUT := $(BUILD)/plain
endif

# Links under a name of its own and then renames, so that several devices can start at once.
link = mkdir -p $(@D) && $(CC) $(FLAGS) $(CFLAGS) $(1) $(filter %.c,$^) $(LIBS) -o $@.$$$$ && mv $@.$$$$ $@

PROGRAMS := host library unit puppet puppet.node fuzz libfuzzer known_answers secrets update_ram
.PHONY: $(PROGRAMS) libraries size lint format clean

# These goals print the path of what they built.
$(PROGRAMS): %: $(OUT)/%
	@echo $<

$(OUT)/host: $(HOST) $(HEADERS) Makefile
	@$(call link)

# An archive, so that an application's own `setup` or board functions take the place of the port's.
$(OUT)/library: $(PORTED) $(HEADERS) Makefile
	@set -e; objects=$@.$$$$; mkdir -p $$objects; \
	for source in $(PORTED); do $(CC) $(FLAGS) $(CFLAGS) -c $$source -o $$objects/$$(echo $$source | tr / -).o; done; \
	$(AR) rcs $$objects/all.a $$objects/*.o; mv $$objects/all.a $@; rm -r $$objects

libraries:
	@echo $(LIBS)

# self_test_test.c includes self_test.c, around a cipher that it can break.
$(OUT)/unit: $(filter-out %/self_test.c,$(LIBRARY)) $(RIG) app/dht22.c $(wildcard test/unit/*.c) $(HEADERS) Makefile
	@$(call link,$(SANITIZERS))

PUPPET := test/puppet/puppet.c $(LIBRARY) $(RIG) $(HEADERS) Makefile

$(OUT)/puppet: test/puppet/pipes.c $(PUPPET)
	@$(call link,$(SANITIZERS))

$(OUT)/puppet.node: test/puppet/addon.c $(PUPPET)
	@$(call link,$(NODE_HEADERS) -O3 -flto=auto $(AS_ADDON))

FUZZED := $(wildcard test/fuzz/*.c) posix/json.c $(LIBRARY) $(RIG) $(HEADERS) Makefile

$(OUT)/fuzz: $(FUZZED)
	@$(call link,$(SANITIZERS))

# Guided by coverage. Needs CC=clang.
$(OUT)/libfuzzer: $(filter-out %/seeded.c,$(FUZZED))
	@$(call link,$(SANITIZERS) -fsanitize=fuzzer)

$(OUT)/known_answers: test/tools/known_answers.c $(wildcard lib/twinseal/src/ascon/*.c) $(HEADERS) Makefile
	@$(call link,$(SANITIZERS))

# For Valgrind, so optimised as on a board and without sanitizers.
$(OUT)/secrets: test/tools/secrets.c $(LIBRARY) $(RIG) $(HEADERS) Makefile
	@$(call link,-Os -gdwarf-4)

# Bound at once, since the dynamic linker would use the stack that is measured.
$(OUT)/update_ram: bench/update_ram.c $(LIBRARY) $(HEADERS) Makefile
	@$(call link,-Os -z now)

size:
	@sh test/size/measure.sh $(BUILD)/size

lint:
	$(CC) $(FLAGS) $(NODE_HEADERS) $(WARNINGS) -Werror -fsyntax-only $(HOST) app/dht22.c $(filter-out $(NO_VALGRIND) $(NO_ADDON),$(filter-out test/esp32/%,$(wildcard test/*/*.c)))
	$(CC) $(BASE) $(WARNINGS) -Werror -fsyntax-only posix/port.c posix/tls.c
	@if command -v clang-format >/dev/null; then clang-format --dry-run -Werror $(FORMATTED); \
	elif [ -n "$$CI" ]; then echo 'clang-format is missing.' >&2; exit 1; \
	else echo 'Skipping the C format check. Install it with: sudo apt install clang-format' >&2; fi

format:
	clang-format -i $(FORMATTED)

clean:
	rm -rf $(BUILD)
