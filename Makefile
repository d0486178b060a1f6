# Extra arguments for `swift build`, `swift run` and `swift test`.
SWIFT_FLAGS ?=
# The size of the benchmark, and the cases to run (all, if none is named).
ROWS ?= 1000000
CASES ?=

SWIFT_CODE = Package.swift Sources Tests Examples Benchmarks/Package.swift Benchmarks/Sources

.PHONY: demo test bench lint format lmdb sqlite

demo: lmdb
	swift run $(SWIFT_FLAGS) folders demo

test: lmdb
	swift test $(SWIFT_FLAGS)

bench: lmdb sqlite
	ROWS=$(ROWS) swift run --package-path Benchmarks -c release $(SWIFT_FLAGS) Benchmarks $(CASES)

lint:
	swift format lint --strict --parallel --recursive $(SWIFT_CODE)

format:
	swift format --in-place --parallel --recursive $(SWIFT_CODE)

lmdb:
	@scripts/require lmdb.h liblmdb-dev lmdb-devel

sqlite:
	@scripts/require sqlite3.h libsqlite3-dev sqlite-devel
