# The shared library and the tests of its header. The Makefile includes this file.

LIB_SOURCES := go.mod go.sum include/fuseline.h \
	$(shell find capi detour engine fusion -type f ! -name '*_test.go' ! -path '*/testdata/*')

LIB_BUILD = CGO_ENABLED=1 go build -trimpath -buildmode=c-shared \
	-ldflags '-w -extldflags "-Wl,--version-script=$(CURDIR)/capi/exports.map -Wl,-soname,libfuseline.so"'

# cgo writes a header beside the library, which is not the one that hosts should use.
dist/libfuseline.so: $(LIB_SOURCES)
	$(LIB_BUILD) -o $@ ./capi
	@rm -f dist/libfuseline.h

# The same with Go's strictest checks of the pointers that reach C, and those of engine/checked.
.build/cgocheck/libfuseline.so: $(LIB_SOURCES)
	GOEXPERIMENT=cgocheck2 $(LIB_BUILD) -tags checked -o $@ ./capi

dist/THIRD-PARTY-NOTICES: capi/notices.sh go.mod | need-go
	@mkdir -p $(@D)
	sh capi/notices.sh >$@

PREFIX ?= /usr/local
LIB_VERSION = $(shell sed -n 's/^.define FUSELINE_VERSION "\(.*\)"/\1/p' include/fuseline.h)

.PHONY: install
install: lib
	install -D -m 755 -t '$(DESTDIR)$(PREFIX)/lib' dist/libfuseline.so
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include' include/fuseline.h
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/fuseline' LICENSE dist/THIRD-PARTY-NOTICES
	install -d '$(DESTDIR)$(PREFIX)/lib/pkgconfig'
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(LIB_VERSION)|' capi/fuseline.pc.in >'$(DESTDIR)$(PREFIX)/lib/pkgconfig/fuseline.pc'

C_TEST_FLAGS := -std=c11 -O1 -g -Wall -Wextra -Wpedantic -Werror -Iinclude -pthread

.build/c/harness: $(wildcard tests/c/*.[ch]) include/fuseline.h | dist/libfuseline.so
	@mkdir -p $(@D)
	$(CC) $(C_TEST_FLAGS) -o $@ $(filter %.c,$^) -Ldist -lfuseline

.PHONY: test-c test-cgocheck
test-c: dist/libfuseline.so .build/c/harness
	$(MAKE) --silent install PREFIX='$(CURDIR)/.build/c/installed'
	CC='$(CC)' CFLAGS='$(filter-out -Iinclude,$(C_TEST_FLAGS))' sh tests/c/check-library.sh
	LD_LIBRARY_PATH=dist .build/c/harness

# The Python tests are those in which memory crosses the boundary, in either direction.
test-cgocheck: .build/cgocheck/libfuseline.so .build/c/harness python-for-test
	LD_LIBRARY_PATH=.build/cgocheck .build/c/harness
	FUSELINE_LIBRARY=$(CURDIR)/$< $(RUN_PYTHON) -m pytest -q $(patsubst %,bindings/python/tests/test_%.py,connection detours tables udfs)
