# Extra arguments for `swift build`, `swift run` and `swift test`.
SWIFT_FLAGS ?=
# Tests run with every trait. The demo, and `scripts/check-dependency`, build with none.
TEST_FLAGS = --enable-all-traits $(SWIFT_FLAGS)
# Where `make install` puts the tools. DESTDIR is put in front of it, for making a package.
PREFIX ?= /usr/local
# The size of the benchmark, and the cases to run (all, if none is named).
ROWS ?= 1000000
CASES ?=
# A file for the benchmark to draw its chart in.
CHART ?=
# The lengths of the stress runs, and the seed of their random choices.
KILLS ?= 10000
POWER_CUTS ?= 10000
DAMAGED_FILES ?= 1000
SOAK_SECONDS ?= 600
SEED ?= 1
# How many fresh seeds the simulation tries.
SEEDS ?= 10000
# The sanitizers to run the tests under.
SANITIZERS ?= thread address

# The suites that compare the engine with a plain model, on random input.
RANDOM_TESTS = Random|Differential|Fuzz|SchemaHistory|LiveQuery|Patch|CollectionCache|WriteBuffer|Layout|IndexTree|Simulation|TwoContexts|LongList
# The tests that cannot run under a sanitizer, which needs terabytes of address space, its own library loaded first,
# its own view of /proc, and a large temporary file as it starts.
UNSANITIZABLE_TESTS = AddressSpaceTests|processesThatCreateOpenAndFailAtOnce|runningWithLMDB1|ObjectDBToolTests.ContainerTests|aFullDiskLeavesTheFileToBeConvertedLater|aWriteThatFailsChangesNoFile
# These link programs of their own against the package's objects, without the sanitizer's library.
LINKING_TESTS = ObjectDBPortTests.AppTests|EarlyRealmTests|aProgramFindsItsDataAfterAnUpgrade|aBuildWithoutReflection|DefaultIsolationTests|aProgramWithDefaultMainActorIsolationRuns|modelsNeedNoReflection|standInsForFoundationYield|theReadmeExampleRuns|theTutorialRuns

# The tools, laid out as they are installed.
STAGE = .build/tools/stage

SWIFT_CODE = Package.swift Sources Tests Examples Benchmarks/Package.swift Benchmarks/Sources

.PHONY: demo tools install uninstall test test-release sanitize simulate stress bench build-time api-check docs
.PHONY: layers lint format libraries lmdb openssl sqlite zlib

demo: lmdb
	swift run $(SWIFT_FLAGS) folders demo

tools: $(STAGE)

# This is a real target, so that after `make tools`, `sudo make install` needs no toolchain.
$(STAGE): Package.swift scripts/build-tools $(shell find Sources) | libraries
	scripts/build-tools $@ $(SWIFT_FLAGS)

install: $(STAGE)
	scripts/install "$(DESTDIR)" "$(PREFIX)" $(STAGE)

uninstall:
	scripts/install "$(DESTDIR)" "$(PREFIX)"

test: libraries
	swift test $(TEST_FLAGS)

# What ships is optimized, and has no exclusivity checks.
test-release: libraries
	swift test -c release -Xswiftc -enable-testing --scratch-path .build/test-release $(TEST_FLAGS) \
		--filter '$(RANDOM_TESTS)'

# Many tests end a process on purpose, so leaks are not looked for.
sanitize: libraries
	for sanitizer in $(SANITIZERS); do \
		ASAN_OPTIONS=detect_leaks=0:suppressions=$(CURDIR)/Tests/address-sanitizer.supp TSAN_OPTIONS=halt_on_error=1 \
		swift test --sanitize $$sanitizer --scratch-path .build/sanitize-$$sanitizer $(TEST_FLAGS) \
			--skip '$(UNSANITIZABLE_TESTS)|$(LINKING_TESTS)' || exit; \
	done

simulate: libraries
	swift run -c release $(TEST_FLAGS) objectdb-simulation explore $(SEEDS)

stress: libraries simulate
	swift build -c release $(TEST_FLAGS) --product objectdb
	swift run -c release $(TEST_FLAGS) objectdb-stress kills $(KILLS) $(SEED)
	swift run -c release $(TEST_FLAGS) objectdb-stress power-cuts $(POWER_CUTS) $(SEED)
	swift run -c release $(TEST_FLAGS) objectdb-stress power-cuts $(POWER_CUTS) $(SEED) encrypted
	swift run -c release $(TEST_FLAGS) objectdb-stress failing-calls 1 4 $(SEED)
	swift run -c release $(TEST_FLAGS) objectdb-stress churn $(ROWS)
	swift run -c release $(TEST_FLAGS) objectdb-stress damage $(DAMAGED_FILES) $(SEED)
	swift run -c release $(TEST_FLAGS) objectdb-stress damage $(DAMAGED_FILES) $(SEED) encrypted
	swift run -c release $(TEST_FLAGS) objectdb-stress full-disk 700
	swift run -c release $(TEST_FLAGS) objectdb-stress old-versions 100000
	swift run -c release $(TEST_FLAGS) objectdb-stress soak $(SOAK_SECONDS)

bench: lmdb openssl sqlite
	ROWS=$(ROWS) CHART=$(CHART) swift run --package-path Benchmarks -c release $(SWIFT_FLAGS) Benchmarks $(CASES)

build-time: lmdb
	scripts/check-dependency time

api-check: libraries
	scripts/check-api $(TEST_FLAGS)

docs: libraries
	SWIFT_FLAGS='$(SWIFT_FLAGS)' scripts/build-docs

layers: libraries
	scripts/check-layers

lint:
	swift format lint --strict --parallel --recursive $(SWIFT_CODE)

format:
	swift format --in-place --parallel --recursive $(SWIFT_CODE)

# What a build with every trait needs.
libraries: lmdb openssl sqlite zlib

lmdb:
	@scripts/require lmdb.h liblmdb-dev lmdb-devel

openssl:
	@scripts/require openssl/evp.h libssl-dev openssl-devel

sqlite:
	@scripts/require sqlite3.h libsqlite3-dev sqlite-devel

zlib:
	@scripts/require zlib.h zlib1g-dev zlib-devel
