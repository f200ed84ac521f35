# `make` builds build/stallscan. docs/development.md describes the other targets.

VERSION := $(shell sed -n 's/.*STALLSCAN_VERSION "\(.*\)"/\1/p' analyzer/base/app.h)
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

PACKAGES := glib-2.0 libpcre2-8 sqlite3 xlsxwriter libcmark jansson libarchive
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
	-Wno-format-nonliteral
# Ubuntu 22.04's GLib: a call to anything newer draws a warning.
GLIB_API := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72
# Recursive, so that pkg-config runs only after `deps` has installed it.
INCLUDES = -I. $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) libxxhash))
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -ffp-contract=off $(INCLUDES) $(WARNINGS) \
	$(GLIB_API) $(CPPFLAGS) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

SOURCES := $(sort $(wildcard parsers/*.c parsers/*/*.c rules/*.c analyzer/*.c analyzer/*/*.c))
ifneq ($(shell uname -s),Linux)
SOURCES := $(filter-out analyzer/record/%,$(SOURCES))
endif
ASSETS := $(sort $(wildcard parsers/formats/*.md rules/pages/*.md templates/* \
	analyzer/*/*.sql analyzer/*/sql/*.sql analyzer/*/*.md) analyzer/cli/help.txt)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o
LIBRARY := $(filter-out $(BUILD)/analyzer/main.o,$(OBJECTS))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
TEST_SOURCES := $(wildcard tests/*/*.c)
HEADERS := $(wildcard parsers/*.h parsers/*/*.h rules/*.h analyzer/*/*.h tests/*/*.h)
SCRIPTS := .ci/run $(wildcard analyzer/*/*.sh analyzer/*/*.bash tests/*/*.sh)
SANITIZE := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: all deps dev-deps demo test unit-test cli-test sanitize lint tidy format figures calibrate \
	bench fuzz fresh-roots oldest install uninstall dist bundle wheel portable clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/stallscan

# In `make -j deps test`, nothing may be compiled before the packages are there.
FIRST := $(filter deps dev-deps,$(MAKECMDGOALS))

$(BUILD)/stallscan: $(OBJECTS)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c | $(FIRST)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# The folders are prerequisites too, so that removing a page rebuilds the table.
$(BUILD)/assets.c: analyzer/base/embed.sh $(ASSETS) parsers/formats rules/pages templates
	@mkdir -p $(@D)
	@sh analyzer/base/embed.sh $(ASSETS) > $@

$(BUILD)/assets.o: $(BUILD)/assets.c | $(FIRST)
	@$(CC) $(ALL_CFLAGS) -c -o $@ $<

# After dev-deps, if that is asked for too: apt runs only one at a time.
deps: | $(filter dev-deps,$(MAKECMDGOALS))
	@sh analyzer/install/deps.sh build $(filter fresh-roots oldest,$(MAKECMDGOALS)) \
		$(if $(filter test cli-test bench bundle wheel oldest,$(MAKECMDGOALS)),test)

dev-deps:
	@sh analyzer/install/deps.sh build test lint

demo: $(BUILD)/stallscan
	$(BUILD)/stallscan --brief samples

test: unit-test cli-test

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(TEST_SUPPORT) $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell pkg-config --libs cmocka)

unit-test: $(UNIT_TESTS)
	@set -e; for program in $^; do $$program; done

cli-test: $(BUILD)/stallscan
	STALLSCAN=$(abspath $<) $(PYTHON) -B -m pytest -q -p no:cacheprovider tests/cli $(PYTEST_FLAGS)

sanitize:
	G_SLICE=always-malloc $(MAKE) BUILD=build/sanitize CFLAGS='$(SANITIZE)' \
		PYTEST_FLAGS='-m "not unsanitized"' test

lint: tidy
	@clang-format --dry-run --Werror $(SOURCES) $(TEST_SOURCES) $(HEADERS)
	$(MAKE) BUILD=build/strict CFLAGS='-O2 -Werror' all
	$(PYTHON) -m flake8 --max-line-length 100 tests analyzer
	shellcheck $(SCRIPTS)

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(SOURCES) $(TEST_SOURCES))

$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy | $(FIRST)
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(filter-out $(CFLAGS),$(ALL_CFLAGS)) 2> $@.log || { cat $@.log; false; }
	@touch $@

format:
	@clang-format -i $(SOURCES) $(TEST_SOURCES) $(HEADERS)

figures: $(BUILD)/tests/unit/test_figures
	$< --write

calibrate: $(BUILD)/tests/unit/test_calibration
	$< --measure

bench: $(BUILD)/stallscan
	$(PYTHON) -B tests/bench/bench.py $< build/bench

fuzz:
	$(MAKE) BUILD=build/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' build/fuzz/fuzzer
	sh tests/fuzz/run.sh build/fuzz $(or $(SECONDS),600) $(TARGETS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/fuzzer.o $(TEST_SUPPORT) $(LIBRARY)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

fresh-roots: | $(FIRST)
	bash tests/install/fresh-root.sh bookworm
	bash tests/install/fresh-root.sh trixie

oldest: | $(FIRST)
	+bash tests/install/oldest.sh

INSTALLED := bin/stallscan share/man/man1/stallscan.1 share/bash-completion/completions/stallscan \
	share/zsh/site-functions/_stallscan

install: $(BUILD)/stallscan
	mkdir -p $(foreach file,$(INSTALLED),"$(DESTDIR)$(PREFIX)/$(dir $(file))")
	install -m 755 $< "$(DESTDIR)$(PREFIX)/$(word 1,$(INSTALLED))"
	install -m 644 docs/stallscan.1 "$(DESTDIR)$(PREFIX)/$(word 2,$(INSTALLED))"
	install -m 644 analyzer/install/completion.bash "$(DESTDIR)$(PREFIX)/$(word 3,$(INSTALLED))"
	install -m 644 analyzer/install/completion.zsh "$(DESTDIR)$(PREFIX)/$(word 4,$(INSTALLED))"

uninstall:
	rm -f $(foreach file,$(INSTALLED),"$(DESTDIR)$(PREFIX)/$(file)")

dist:
	@sh analyzer/install/dist.sh $(BUILD) stallscan-$(VERSION)

bundle: $(BUILD)/stallscan
	@sh analyzer/install/bundle.sh $(BUILD) stallscan-$(VERSION)-$(shell uname -m)

wheel: bundle
	@$(PYTHON) -B analyzer/install/wheel.py $(BUILD)/bundle/stallscan-$(VERSION)-$(shell uname -m) \
		$(VERSION) $(BUILD)

portable:
	+bash analyzer/install/portable.sh build/portable

clean:
	rm -rf build

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
