import Foundation
import TestSupport
import Testing

struct LMDBVersionTests {
    @Test func aFileOfLMDB1IsNamed() throws {
        let file = try NotesFile()
        // A page header of 24 bytes with the flag of a meta page, then the magic number and data version 3.
        let start = [UInt8](repeating: 0, count: 18) + [8, 0, 0, 0, 0, 0, 0xde, 0xc0, 0xef, 0xbe, 3, 0, 0, 0]
        try (Data(start) + Data(count: 8160)).write(to: file.directory.file())
        try file.expectRefusal(.unsupportedFormat, "LMDB 1.0")
    }

    @Test func buildingWithLMDB1IsRefused() async throws {
        let directory = try TemporaryDirectory()
        let header =
            "#define MDB_VERINT(a, b, c) (a << 24 | b << 16 | c)\n#define MDB_VERSION_FULL MDB_VERINT(1, 0, 0)\n"
        try Data(header.utf8).write(to: directory.file("lmdb.h"))
        let shim = Command.packageDirectory.appending(path: "Sources/CLMDB/shim.h")
        let outcome = try await Command.run(["clang", "-fsyntax-only", "-I", directory.url.path, shim.path])
        #expect(outcome.errors.contains("ObjectDB needs LMDB 0.9, and this is LMDB 1.0"))
    }

    @Test func runningWithLMDB1IsRefused() async throws {
        let file = try NotesFile(rows: 1)
        let source = file.directory.file("version.c")
        let library = file.directory.file("version.so").path
        try Data("char *mdb_version(int *a, int *b, int *c) { *a = 1; *b = *c = 0; return 0; }".utf8).write(to: source)
        try #require(await Command.run(["clang", "-shared", "-fPIC", source.path, "-o", library]).status == 0)
        let outcome = try await Command.run(
            product: "objectdb", ["check", file.path], environment: ["LD_PRELOAD": library])
        #expect(outcome.errors.contains("has loaded LMDB 1.0.0"))
    }
}
