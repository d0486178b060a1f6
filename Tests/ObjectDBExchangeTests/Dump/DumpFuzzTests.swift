import ObjectDBCore
import TestSupport
import Testing

@testable import ObjectDBExchange

struct DumpFuzzTests {
    @Test func aRestoredDumpIsSoundOrAbsent() throws {
        let dump = Array(try Shop(Shop.json).dump.utf8)
        var random = SeededRandom(seed: 3)
        for _ in 0..<150 {
            let directory = try TemporaryDirectory()
            let path = directory.file().path
            if (try? Dump.restore(TextInput(random.mutated(dump)), to: path)) == nil {
                #expect(try directory.contents().isEmpty)
            } else {
                #expect(
                    try Checker.faults(in: Session(database: Database.open(.file(path: path), creating: false))).isEmpty
                )
            }
        }
    }
}
