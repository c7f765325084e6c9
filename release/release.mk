# The release, which an x86-64 machine builds for both processors, and the tests on arm64. The Makefile includes this file.
#
#   make release               dist/release/: a wheel for each processor, jars that hold both libraries, and their checksums
#   make test-release          builds it, and runs what it holds for x86-64
#   make test-arm64-c          the C harness on the released arm64 library, under qemu-user
#   make test-arm64-rounding   that no product that is part of an answer is fused with a sum there
#   make test-arm64-go         the Go tests on arm64, under qemu-user; narrow them with PACKAGES=./engine/kernel
#
# The compilers link against an old glibc, and a library loads on the version that it was linked against, or any later.

GLIBC := 2.17
GCC := 14.3
COMPILERS := $(CURDIR)/.build/gcc-$(GCC)-glibc-$(GLIBC)
RELEASE := .build/release

# A processor goes by the name that Linux gives it. Go and the JVM have their own.
PROCESSORS := x86_64 aarch64
GO_NAME_x86_64 := amd64
GO_NAME_aarch64 := arm64
JVM_NAME_x86_64 := amd64
JVM_NAME_aarch64 := aarch64

# $(call compiler,processor), and the variables that have Go use it
compiler = $(COMPILERS)/bin/$(1)-conda-linux-gnu-gcc
cross = GOARCH=$(GO_NAME_$(1)) CC=$(call compiler,$(1))

RELEASE_LIBRARIES := $(PROCESSORS:%=$(RELEASE)/%/libfuseline.so)
RELEASE_SHIMS := $(PROCESSORS:%=$(RELEASE)/%/libfuseline_jni.so)
RELEASE_MAVEN = $(MAVEN) -Dmaven.test.skip -Dwork=$(CURDIR)/$(RELEASE)/java -Djars=$(CURDIR)/dist/release

FULL_TESTS += test-release test-arm64-rounding test-arm64-c test-arm64-go

.PHONY: release release-wheels release-jars need-qemu

release: release-wheels release-jars
	cd dist/release && sha256sum *.whl *.jar >SHA256SUMS

release-wheels: $(RELEASE_LIBRARIES) dist/THIRD-PARTY-NOTICES python-for-wheel
	rm -f dist/release/*.whl
	set -e; for library in $(RELEASE_LIBRARIES); do \
		FUSELINE_WHEEL_LIBRARY=$$library $(VENV)/bin/python -m hatchling build --target wheel --directory dist/release; \
	done

release-jars: $(RELEASE_SHIMS) dist/THIRD-PARTY-NOTICES
	$(RELEASE_MAVEN) package
	$(RELEASE_MAVEN) -Dspark=4.1 package
	$(RELEASE_MAVEN) -Dspark=4.3 package

$(COMPILERS)/ready:
	$(call need,test "$$(uname -m)" = x86_64,an x86-64 machine for its compilers)
	$(call need,command -v micromamba,micromamba to install the compilers for glibc $(GLIBC))
	micromamba create --yes --quiet --prefix $(@D) --channel conda-forge \
		$(foreach platform,linux-64 linux-aarch64,gcc_impl_$(platform)=$(GCC) sysroot_$(platform)=$(GLIBC))
	@# These compilers would have every library look for others in this folder, wherever it is installed.
	find $(@D)/lib/gcc -name specs -delete
	@touch $@

$(RELEASE_LIBRARIES): $(RELEASE)/%/libfuseline.so: $(LIB_SOURCES) $(COMPILERS)/ready | need-go
	$(call cross,$*) $(LIB_BUILD) -o $@ ./capi
	sh release/check-portable.sh $(GLIBC) $@

$(RELEASE_SHIMS): $(RELEASE)/%/libfuseline_jni.so: $(RELEASE)/%/libfuseline.so $(SHIM_SOURCES) dist/THIRD-PARTY-NOTICES | need-jdk
	$(call build-shim,$(call compiler,$*),$(@D),$@)
	sh release/check-portable.sh $(GLIBC) $@
	$(call gather-natives,$(RELEASE)/java,$(JVM_NAME_$*),$< $@)

test-release: release
	PYTHON='$(PYTHON)' sh bindings/python/tests/check-install.sh dist/release/*_x86_64.whl
	sh release/check-jars.sh dist/release/*.jar

# ---- arm64 ----

# qemu finds the loader and libc in the sysroot, so what runs there runs on the old glibc too.
QEMU := qemu-aarch64 -L $(COMPILERS)/aarch64-conda-linux-gnu/sysroot
PACKAGES := ./...

# As position-independent code, the packages are the very ones that the library links, and are compiled once for both.
test-arm64-go: $(COMPILERS)/ready | need-go need-qemu
	$(call cross,aarch64) CGO_ENABLED=1 go test -trimpath -buildmode=pie -vet=off -exec '$(QEMU)' -timeout 3h $(PACKAGES)

$(RELEASE)/aarch64/harness: $(wildcard tests/c/*.[ch]) include/fuseline.h | $(RELEASE)/aarch64/libfuseline.so
	$(call compiler,aarch64) $(C_TEST_FLAGS) -o $@ $(filter %.c,$^) -L$(@D) -lfuseline -Wl,-rpath,'$$ORIGIN'

# The harness cannot start itself again under qemu, so each test is started from here.
test-arm64-c: $(RELEASE)/aarch64/libfuseline.so $(RELEASE)/aarch64/harness | need-qemu
	sed -n 's/^TEST(\(.*\)) {$$/\1/p' tests/c/*.c | xargs --verbose -n 1 $(QEMU) $(RELEASE)/aarch64/harness

# On arm64 Go rounds x*y + z once, where Java rounds twice, unless the product is written as float64(x*y).
EXACT_PACKAGES := aggregate|datetime|decimal|eval|function|kernel|sparkhash|window
test-arm64-rounding: $(RELEASE)/aarch64/libfuseline.so
	go tool objdump -s '^fuseline/engine/($(EXACT_PACKAGES))\b' $< >$(RELEASE)/aarch64/instructions
	! grep -E '\sFN?M(ADD|SUB)[SD]\s' $(RELEASE)/aarch64/instructions

need-qemu:
	$(call need,command -v qemu-aarch64,qemu-aarch64 (on Debian: qemu-user))
