# Extra arguments for `swift build`, `swift run` and `swift test`.
SWIFT_FLAGS ?=
# The size of the benchmark, and the cases to run (all, if none is named).
ROWS ?= 1000000
CASES ?=
# The length of the stress run, and the seed of its random moments.
KILLS ?= 1000
SEED ?= 1

SWIFT_CODE = Package.swift Sources Tests Examples Benchmarks/Package.swift Benchmarks/Sources

.PHONY: demo test stress bench layers lint format lmdb sqlite

demo: lmdb
	swift run $(SWIFT_FLAGS) folders demo

test: lmdb
	swift test $(SWIFT_FLAGS)

stress: lmdb
	swift build -c release $(SWIFT_FLAGS) --product objectdb
	swift run -c release $(SWIFT_FLAGS) objectdb-stress kills $(KILLS) $(SEED)
	swift run -c release $(SWIFT_FLAGS) objectdb-stress churn $(ROWS)
	swift run -c release $(SWIFT_FLAGS) objectdb-stress damage $(KILLS) $(SEED)
	swift run -c release $(SWIFT_FLAGS) objectdb-stress full-disk 700

bench: lmdb sqlite
	ROWS=$(ROWS) swift run --package-path Benchmarks -c release $(SWIFT_FLAGS) Benchmarks $(CASES)

layers: lmdb
	scripts/check-layers

lint:
	swift format lint --strict --parallel --recursive $(SWIFT_CODE)

format:
	swift format --in-place --parallel --recursive $(SWIFT_CODE)

lmdb:
	@scripts/require lmdb.h liblmdb-dev lmdb-devel

sqlite:
	@scripts/require sqlite3.h libsqlite3-dev sqlite-devel
