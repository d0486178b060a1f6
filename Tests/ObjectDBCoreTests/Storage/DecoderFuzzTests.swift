import TestSupport
import Testing

@testable import ObjectDBCore

struct DecoderFuzzTests {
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
        var decoded = 0
        for _ in 0..<3000 {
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
}
