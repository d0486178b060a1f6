import TestSupport
import Testing

@testable import ObjectDBCore

struct IndexTreeTests {
    private typealias Entry = [UInt8]

    private static let model = Model.items(1, ["key": ColumnType(.int)], indexes: [Entity.Index(["key"])])

    /// Keys of one family, so that whole blocks take the layout that suits it.
    private static func value(_ family: Int, _ random: inout SeededRandom) -> Value {
        switch family {
        case 0: .int(Int64(random.int(below: 3000)) - 1000)
        case 1: .int(Int64(bitPattern: random.next()))
        case 2: .string(random.uuidString())
        case 3: .string(random.uuidString().lowercased())
        case 4: random.pick([.null, .string(""), .string("a"), .string("a\0"), .string("ab")])
        case 5: .string("a word that many rows have \(random.int(below: 40) * 7919)")
        default: .string((0..<random.int(below: 8)).map { _ in random.uuidString() }.joined())
        }
    }

    private static func key(_ value: Value) -> [UInt8] {
        var key = IndexKey()
        key.append(value)
        defer { key.reset() }
        return Array(key.bytes)
    }

    private static func entries(
        of tree: IndexTree, from lower: Entry = [], to upper: Entry = [255], reversed: Bool = false
    )
        -> [Entry]
    {
        var found: [Entry] = []
        lower.withUnsafeBytes { lower in
            upper.withUnsafeBytes { upper in
                tree.scan(from: lower, to: upper, reversed: reversed) { entry in
                    found += repeatElement(Array(entry.bytes), count: entry.count)
                    return true
                }
            }
        }
        return found
    }

    @Test(arguments: EncodedFile.Kind.allCases, 0..<7)
    func aTreeAgreesWithASortedArray(kind: EncodedFile.Kind, family: Int) throws {
        let file = try EncodedFile(kind)
        let session = try file.open(Self.model)
        let tree = session.classes[0].indexes[0].tree
        var random = SeededRandom(seed: UInt64(family))
        var model: [(key: [UInt8], row: RowKey)] = []
        for (round, change) in [900, 1, 60, -5, 300, -700, 20, -2000, 3].enumerated() {
            let before = model
            try session.beginWrite()
            for _ in 0..<abs(change) where change > 0 || !model.isEmpty {
                if change > 0 {
                    let row = RowKey(random.int(below: round == 2 ? 1 << 48 - 1 : 5000))
                    model.append(
                        random.oneIn(40) ? model.last ?? ([0], 0) : (Self.key(Self.value(family, &random)), row))
                }
                let (key, row) = change > 0 ? model[model.count - 1] : model.remove(at: random.int(below: model.count))
                key.withUnsafeBytes { tree.change($0, row: row, by: change > 0 ? 1 : -1) }
            }
            if round == 4 {
                #expect(Self.entries(of: tree).count == model.count)
                session.rollBack()
                model = before
            } else {
                try session.commit()
            }
            let sorted = model.map { $0.key + withUnsafeBytes(of: $0.row.bigEndian) { Array($0[2...]) } }
                .sorted { $0.lexicographicallyPrecedes($1) }
            #expect(tree.brokenInvariant() == nil, "round \(round)")
            #expect(Self.entries(of: tree) == sorted, "round \(round)")
            for _ in 0..<6 where !sorted.isEmpty {
                let start = random.int(below: sorted.count)
                let bounds = [start, min(start + random.int(below: 200), sorted.count - 1)].map { place in
                    let entry = sorted[place] + [0]
                    return random.oneIn(3) ? random.mutated(entry) : Array(entry.dropLast(random.int(below: 10)))
                }
                let expected = sorted.filter {
                    !$0.lexicographicallyPrecedes(bounds[0]) && $0.lexicographicallyPrecedes(bounds[1])
                }
                #expect(Self.entries(of: tree, from: bounds[0], to: bounds[1]) == expected)
                #expect(Self.entries(of: tree, from: bounds[0], to: bounds[1], reversed: true) == expected.reversed())
                let key = random.pick(model).key
                var rows: [RowKey] = []
                key.withUnsafeBytes { key in
                    tree.visitRows(under: key) { row, count in
                        rows += repeatElement(row, count: count)
                        return true
                    }
                }
                #expect(rows == model.filter { $0.key == key }.map(\.row).sorted())
            }
        }
    }

    @Test func aHugeWriteOfScatteredKeysRewritesEachOnlyAFewTimes() throws {
        let session = try MigratingFile().open(Self.model)
        let table = session.classes[0]
        let tree = table.indexes[0].tree
        var random = SeededRandom(seed: 1)
        var rewritten = 0
        try session.write {
            let buffer = session.store.openWrite.buffer
            buffer.deferralBudget = 0
            for _ in 0..<100 {
                for _ in 0..<100 { _ = try table.insert([.int(Int64(bitPattern: random.next()))]) }
                session.store.openWrite.makeRoom()
                if tree.deferrableSize == 0 { rewritten += tree.rewrittenCount }
            }
        }
        // Merging at every step would rewrite 500,000.
        #expect((10000..<50000).contains(rewritten))
    }

    @Test func aDirectoryOfSeveralLevelsAgreesWithASortedArray() throws {
        var random = SeededRandom(seed: 1)
        let stored = Overlay()
        var model: [(entry: Entry, number: UInt64)] = []
        func reload() -> BlockDirectory {
            BlockDirectory { StorageKey(1, $0).withBytes { stored.change(at: $0, in: .indexes)?.value } }
        }
        for change in [1500, -300, 40, -1230, -10] {
            let directory = reload()
            for _ in 0..<abs(change) {
                guard change > 0 else {
                    directory.remove(
                        endingWith: model.remove(at: random.oneIn(2) ? 0 : random.int(below: model.count)).entry)
                    continue
                }
                model.append((Array("\(random.next())".utf8), directory.issueNumber()))
                directory.insert(model[model.count - 1].number, endingWith: model[model.count - 1].entry)
            }
            directory.drainChanges { number, node in
                StorageKey(1, number).withBytes { stored.record(Overlay.Change(key: $0, value: node), in: .indexes) }
            }
            model.sort { $0.entry.lexicographicallyPrecedes($1.entry) }
            let fresh = reload()
            func number(_ place: BlockDirectory.Place?) -> UInt64? { place.map { $0.leaf.children[$0.index].number } }
            let numbers = [nil] + model.map(\.number) + [nil]
            #expect(number(fresh.last(before: nil)) == model.last?.number)
            for (index, block) in model.enumerated() {
                let found = block.entry.withUnsafeBytes {
                    [fresh.last(before: $0), fresh.first(from: $0), fresh.first(from: $0, skippingEqual: true)]
                }
                #expect(found.map(number) == Array(numbers[index...index + 2]))
            }
        }
        stored.forEachChange { change, _ in #expect(change.value == nil) }
    }
}
