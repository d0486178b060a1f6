import Foundation
import ObjectDBCore
import SwiftData
import TestSupport
import Testing

@testable import ObjectDBCoreData

/// Whatever a store holds, it gives data or an error, within bounds of time and memory.
@Suite(.needsSQLite) struct StoreFuzzTests {
    enum Target: CaseIterable, Codable {
        case bytes, cells, model
    }

    private static let rounds = ProcessInfo.processInfo.environment["OBJECTDB_FUZZ_ROUNDS"].flatMap { Int($0) } ?? 40

    @Test(arguments: Target.allCases) func aChangedStoreGivesDataOrAnError(target: Target) async {
        await #expect(processExitsWith: .success) { [target = target as Target] in
            var random = SeededRandom(seed: 1)
            let stores = [try Shop.store(recordsModel: true), try Zoo(seed: 1, recordsModel: true).store]
            let originals = try stores.map { try Data(contentsOf: $0.url) }
            Log.shared.threshold = .off
            var outcomes: Set<Bool> = []
            for round in 0..<Self.rounds {
                let (store, isShop) = (stores[round % 2], round % 2 == 0)
                try originals[round % 2].write(to: store.url)
                try Self.change(target, of: store, model: isShop ? Shop.model : Zoo.model, using: &random)
                try withinBounds {
                    let copy = try? Conversion(
                        from: { file, _ throws(DatabaseError) in try StoreTranslation.open(file) }, key: nil
                    ).openCopy(of: store.url.path)
                    outcomes.insert(copy != nil)
                    let configuration = ModelConfiguration(url: store.url, allowsSave: false)
                    guard
                        let container = try? ModelContainer(
                            for: isShop ? Schema([Shop.Order.self]) : Zoo.schema, configurations: configuration)
                    else { return }
                    // A getter traps on a value that it cannot read.
                    if isShop {
                        _ = try ModelContext(container).all(Shop.Order.self).map {
                            ($0.buyer, $0.state, $0.size, $0.tags, $0.scan)
                        }
                    } else {
                        _ = try Zoo.contents(of: ModelContext(container))
                    }
                }
            }
            #expect(outcomes.count == 2)
        }
    }

    private static func change(
        _ target: Target, of store: MadeStore, model: [Recorded], using random: inout SeededRandom
    ) throws {
        switch target {
        case .bytes:
            var bytes = try Data(contentsOf: store.url)
            let used = bytes.indices.filter { bytes[$0] != 0 }
            for _ in 0...random.int(below: 3) { bytes[random.pick(used)] = UInt8(random.int(below: 256)) }
            try bytes.write(to: store.url)
        case .model:
            var bytes = try Recorded.archive(of: model)
            for _ in 0...random.int(below: 2) { bytes[random.int(below: bytes.count)] ^= 1 << random.int(below: 8) }
            try store.run(["UPDATE Z_MODELCACHE SET Z_CONTENT = \(bytes.deflated.sql)"])
        case .cells:
            let database = try store.run([])
            let table = random.pick(try database.rows(of: "SELECT name FROM sqlite_master").compactMap { $0[0].string })
            let column = random.pick(try database.rows(of: "PRAGMA table_info(\(table))").compactMap { $0[1].string })
            let value = random.pick([
                "NULL", "0", "-1", "2", "9223372036854775807", "1e999", "0.5", "''", "'open'", "X''", "X'02'",
                "\(column) + 1",
            ])
            // A key must stay an integer of its own.
            _ = try? database.rows(
                of: "UPDATE \(table) SET \(column) = \(value) WHERE rowid % 3 = \(random.int(below: 3))")
        }
    }

    @Test func aChangedArchiveGivesJSONOrAnError() throws {
        var random = SeededRandom(seed: 2)
        let original = try archive(
            ["a": [1, 2.5, "é🙂", Date(), Data([1]), NSNull()], "b": [[true]]] as [String: [Any]])
        var readCount = 0
        for _ in 0..<Self.rounds * 50 {
            var bytes = original
            for _ in 0...random.int(below: 3) { bytes[random.int(below: bytes.count)] = UInt8(random.int(below: 256)) }
            guard
                let text = try? CollectionBlob.json(of: random.oneIn(4) ? Data(random.mutated(Array(original))) : bytes)
            else { continue }
            #expect(throws: Never.self) {
                try JSONSerialization.jsonObject(with: Data(text.utf8), options: .fragmentsAllowed)
            }
            readCount += 1
        }
        #expect(readCount > 0)
    }

    @Test func archivesThatUnfoldWithoutEndAreRefused() async {
        await #expect(processExitsWith: .success) {
            var (list, part) = (Recorded(["NS.objects": ["leaf"]]), Recorded.attribute("leaf", 700))
            for _ in 0..<30 { (list, part) = (Recorded(["NS.objects": [list, list]]), .composite("part", part, part)) }
            let store = try MadeStore(entities: ["Order"], tables: ["ZORDER": ""], model: [.entity("Order", [part])])
            try withinBounds {
                #expect(throws: Misfit.self) { try CollectionBlob.json(of: archive(list)) }
                try store.expectRefusal("over 200000 names") { try store.open(Shop.Order.self) }
                #expect(storeLibraries?.inflate(Array(Data(count: 100_000).deflated), limit: 99_999) == nil)
            }
        }
    }
}
