import TestSupport
import Testing

@testable import ObjectDBCore

struct DecoderFuzzTests {
    /// The chunks, blocks and directories of UUIDs and of repeated strings, in every kind of file.
    private static func otherLayouts(_ random: inout SeededRandom) throws -> [[UInt8]] {
        let types: KeyValuePairs = ["uuid": ColumnType(.string), "colour": ColumnType(.string)]
        let model = Model.items(1, types, indexes: [Entity.Index(["uuid"]), Entity.Index(["colour"])])
        var samples: [[UInt8]] = []
        for kind in EncodedFile.Kind.allCases {
            let file = try EncodedFile(kind)
            let session = try file.open(model)
            try session.write {
                for _ in 0..<60 {
                    _ = try session.classes[0].insert([
                        .string(random.uuidString()), .string(random.pick(["red", "green"])),
                    ])
                }
            }
            for keyspace in [Keyspace.chunks, .indexes] {
                try Footing(session.store.reader).forEachValue(in: keyspace, encoding: session.store.encoding) {
                    samples.append(Array($1))
                }
            }
        }
        return samples
    }

    @Test func decodersThrowOrStayWithinTheirBytes() throws {
        let shop = try Shop(count: 60)
        try shop.session.write { shop.session.catalog.delete((5..<50).map { RowID(table: shop.items.id, key: $0) }) }
        try shop.session.write { try shop.items.columns[1].set(.string("renamed"), at: 0) }
        var samples: [[UInt8]] = [[1, 4, 2, 6, 6, 1, 65]]
        samples += shop.session.store.get(StorageKey(shop.items.id, 0), in: .meta).map { [Array($0)] } ?? []
        try shop.session.write { shop.items.chunks.foldPatch() }
        for keyspace in [Keyspace.chunks, .indexes] {
            try shop.session.store.reader.forEachVerifiedEntry(in: keyspace) { samples.append(Array($0.value)) }
        }
        var random = SeededRandom(seed: 1)
        samples += try Self.otherLayouts(&random)
        var decoded = 0
        for _ in 0..<5000 {
            let sample = random.pick(samples)
            random.mutated(sample).withUnsafeBytes { bytes in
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
                if let chunk = try? Chunk(decoding: bytes, holdsWords: false), chunk.layout.uuidText != nil {
                    #expect(chunk.present.allSatisfy { isInside(chunk.packedUUID(at: $0)) })
                }
                if let block = try? IndexBlock(decoding: bytes), (try? block.checkOffsets()) != nil, block.count > 0 {
                    var buffer = ByteBuffer()
                    let entry = block.entry(at: random.int(below: block.count), in: &buffer)
                    #expect(entry.bytes.count < bytes.count + 64 && block.position(of: entry.bytes) <= block.count)
                    buffer.truncate()
                }
                var nodeReader = ByteReader(bytes)
                if let node = try? DirectoryNode(reading: &nodeReader) {
                    #expect(node.position(of: bytes) <= node.count)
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
}
