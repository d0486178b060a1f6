import TestSupport
import Testing

@testable import ObjectDBCore

struct FuzzTests {
    private func mutated(_ original: [UInt8], using random: inout SeededRandom) -> [UInt8] {
        var bytes = original
        for _ in 0...random.int(below: 3) where !bytes.isEmpty {
            let place = random.int(below: random.oneIn(3) ? min(16, bytes.count) : bytes.count)
            switch random.int(below: 8) {
            case 0: bytes.removeSubrange(place...)
            case 1, 2: bytes.remove(at: place)
            case 3, 4: bytes.insert(random.pick(original), at: place)
            default: bytes[place] = random.oneIn(2) ? random.pick(original) : UInt8(random.int(below: 256))
            }
        }
        return bytes
    }

    @Test func decodersThrowOrStayWithinTheirBytes() throws {
        let rows = (0..<60).map { #"{"id":\#($0 * $0),"fullName":"n\#($0)","price":\#($0),"extra":[\#($0),"x",0.5]}"# }
        let shop = try Shop(Shop.json + rows.dropFirst(2).joined())
        try shop.session.write { shop.session.catalog.delete((5..<50).map { RowID(table: shop.items.id, key: $0) }) }
        try shop.session.write { try shop.items.columns[1].set(.string("renamed"), at: 0) }
        var samples: [[UInt8]] = [[1, 4, 2, 6, 6, 1, 65]]
        samples += shop.session.store.get(StorageKey(shop.items.id, 0), in: .meta).map { [Array($0)] } ?? []
        try shop.session.write { shop.items.chunks.foldPatch() }
        for keyspace in [Keyspace.chunks, .indexes] {
            try shop.session.store.reader.forEachVerifiedEntry(in: keyspace) { samples.append(Array($0.value)) }
        }
        var random = SeededRandom(seed: 1)
        var decoded = 0
        for _ in 0..<3000 {
            mutated(random.pick(samples), using: &random).withUnsafeBytes { bytes in
                func isInside(_ part: Bytes) -> Bool {
                    part.isEmpty
                        || (part.baseAddress! >= bytes.baseAddress!
                            && part.baseAddress! + part.count <= bytes.baseAddress! + bytes.count)
                }
                let slots = (0..<8).map { _ in random.int(below: random.oneIn(2) ? 64 : Chunk.slotCount) }
                if let chunk = try? Chunk(decoding: bytes, holdsWords: true) {
                    decoded += 1
                    #expect(slots.allSatisfy { (chunk.word(at: $0) != nil) == chunk.present[$0] })
                }
                if let chunk = try? Chunk(decoding: bytes, holdsWords: false) {
                    for case .inline(let cell)? in slots.map({ try? chunk.cell(at: $0) }) { #expect(isInside(cell)) }
                }
                if let block = try? IndexBlock(decoding: bytes) {
                    #expect((0..<block.count).compactMap { try? block.entry(at: $0).bytes }.allSatisfy(isInside))
                }
                for column in shop.items.columns {
                    guard let section = try? Patch(decoding: bytes).section(of: column.id) else { continue }
                    let buffer = ChunkBuffer(holdsWords: random.oneIn(2))
                    try? Patch.apply(section: section, to: buffer)
                    #expect(isInside(section) && buffer.editedSlots.end <= Chunk.slotCount)
                }
                var reader = ByteReader(bytes)
                _ = try? CollectionNode(reading: &reader)
                #expect(isInside(reader.rest))
            }
        }
        #expect(decoded > 300)
    }

    @Test(arguments: [Shop.csv, Shop.json]) func anImportIsSoundOrNothing(text: String) throws {
        let shop = try Shop()
        var random = SeededRandom(seed: 2)
        var loaded = 0
        for _ in 0..<400 {
            do {
                try shop.load(mutated(Array(text.utf8), using: &random))
                loaded += 1
                #expect(Checker.faults(in: shop.session).isEmpty)
                try shop.session.write { shop.session.catalog.deleteAllRows(of: [shop.items]) }
            } catch let error as DatabaseError {
                #expect(error.message.hasPrefix("Line ") && shop.items.count == 0, "\(error)")
            }
        }
        #expect(loaded > 10)
    }

    @Test func aRestoredDumpIsSoundOrAbsent() throws {
        let dump = Array(try Shop(Shop.json).dump.utf8)
        var random = SeededRandom(seed: 3)
        for _ in 0..<150 {
            let directory = try TemporaryDirectory()
            let path = directory.file().path
            if (try? Dump.restore(TextInput(mutated(dump, using: &random)), to: path)) == nil {
                #expect(try directory.contents().isEmpty)
            } else {
                #expect(
                    try Checker.faults(in: Session(database: Database.open(.file(path: path), creating: false))).isEmpty
                )
            }
        }
    }
}
