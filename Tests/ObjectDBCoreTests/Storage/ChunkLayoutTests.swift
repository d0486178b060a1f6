import TestSupport
import Testing

@testable import ObjectDBCore

struct ChunkLayoutTests {
    /// Which slots have values: all, most, few, and only the first ones.
    private static func slots(_ random: inout SeededRandom) -> [Int] {
        let (end, odds) = random.pick([
            (Chunk.slotCount, 1000), (Chunk.slotCount, 5), (Chunk.slotCount, -5), (90, 1000),
        ])
        return (0..<end).filter { _ in random.oneIn(abs(odds)) == (odds < 0) }
    }

    private static func stored(_ buffer: ChunkBuffer, _ format: FileFormat) -> [UInt8] {
        var output = ByteBuffer()
        buffer.chunk.encode(into: &output, format: format)
        defer { output.truncate() }
        return Array(output.bytes)
    }

    @Test(arguments: 1...40 as ClosedRange<UInt64>) func doublesKeepEveryBitAndScanAsTheyCompare(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let (spread, divisor) = (random.pick([2, 200, 60000, 4_000_000_000]), random.pick([1.0, 100, 1_000_000]))
        let offset = random.pick([0, -spread / 2, 1 << 40])
        let odd: Double? = random.pick([nil, nil, nil, nil, -0.0, .nan, .infinity, 0.1 + 0.2, 1e300])
        var words: [Int: Int64] = [:]
        for slot in Self.slots(&random) { words[slot] = (Double(offset + random.int(below: spread)) / divisor).word }
        if let odd { words[7] = odd.word }
        let buffer = ChunkBuffer(holdsWords: true)
        for (slot, word) in words { buffer.set(word, at: slot) }
        for format in [FileFormat.first, .second] {
            try Self.stored(buffer, format).withUnsafeBytes { bytes in
                let chunk = try Chunk(decoding: bytes, holdsWords: true)
                if format == .first {
                    #expect(chunk.divisor == 0)
                } else if odd == nil {
                    #expect(chunk.layout != .bits64)
                }
                let copy = try ChunkBuffer(copying: chunk.present, of: chunk, holdsWords: true)
                var visited: [Int: Int64] = [:]
                chunk.forEachWord(in: chunk.present) { visited[$0] = $1 }
                #expect(visited == words)
                #expect((0..<Chunk.slotCount).allSatisfy { chunk.word(at: $0) == words[$0] })
                #expect((0..<Chunk.slotCount).allSatisfy { copy.chunk.word(at: $0) == words[$0] })
                let edges = words.values.sorted().flatMap { [$0 - 1, $0, $0 + 1] } + [.min, .max]
                for _ in 0..<10 {
                    let ends = [random.pick(edges), random.pick(edges)].sorted()
                    let found = chunk.slots(among: chunk.present, within: ends[0]...ends[1])
                    #expect(Array(found) == words.filter { (ends[0]...ends[1]).contains($0.value) }.keys.sorted())
                }
            }
        }
    }

    @Test(arguments: 0..<30) func stringsTakeTheSmallestLayoutAndReadBack(seed: Int) throws {
        var random = SeededRandom(seed: UInt64(seed))
        let slots = Self.slots(&random)
        let layout: Chunk.Layout = [.dictionary, .uppercaseUUIDs, .lowercaseUUIDs, .offsets, .offsets][seed % 5]
        var texts: [Int: String] = [:]
        for slot in slots {
            let uuid = random.uuidString()
            texts[slot] =
                [random.pick(["", "red", "green"]), uuid, uuid.lowercased(), "\(random.next())", uuid][seed % 5]
        }
        if seed % 5 == 4 {
            texts[slots[3]] = random.pick([
                "e621e1f8-c36c-495a-93fc-0c247a3e6e5f", "G621E1F8-C36C-495A-93FC-0C247A3E6E5F",
                "E621E1F8_C36C-495A-93FC-0C247A3E6E5F", "E621E1F8-C36C-495A-93FC-0C247A3E6E5:",
            ])
        }
        let buffer = ChunkBuffer(holdsWords: false)
        for (slot, text) in texts { Array(text.utf8).withUnsafeBytes { buffer.set(.inline($0), at: slot) } }
        for format in [FileFormat.first, .second] {
            try Self.stored(buffer, format).withUnsafeBytes { bytes in
                let chunk = try Chunk(decoding: bytes, holdsWords: false)
                #expect(chunk.layout == (format == .first ? .offsets : layout))
                let copy = try ChunkBuffer(copying: chunk.present, of: chunk, holdsWords: false)
                var found: [Int: String] = [:]
                for slot in 0..<Chunk.slotCount {
                    guard case .inline(let text) = try copy.chunk.cell(at: slot) else { continue }
                    found[slot] = String(decoding: text, as: UTF8.self)
                }
                #expect(found == texts)
            }
        }
    }

    @Test(arguments: [200, 9000, 900_000]) func aSumIsTheSameInEveryLayout(spread: Int) throws {
        let sums = try [EncodedFile.Kind.format1, .format2].map { kind in
            let file = try EncodedFile(kind)
            let session = try file.open(.items(1, ["price": ColumnType(.double)]))
            var random = SeededRandom(seed: 1)
            try session.write {
                for _ in 0..<1403 {
                    _ = try session.classes[0].insert([.double(Double(random.int(below: spread) - 50) / 100)])
                }
            }
            return try Selection(.table(session.classes[0])).aggregate(.sum, of: PropertyPath(parsing: "price")).word
        }
        #expect(sums[0] == sums[1])
    }

    @Test(arguments: EncodedFile.Kind.allCases) func queriesSeeThroughEveryLayout(kind: EncodedFile.Kind) throws {
        let file = try EncodedFile(kind)
        let text = ColumnType(.string, isOptional: true)
        let session = try file.open(.items(1, ["uuid": text, "colour": text, "price": ColumnType(.double)]))
        let table = session.classes[0]
        var random = SeededRandom(seed: 1)
        let colours: [Value] = [
            .null, .string("red"), .string("green"), .string(String(repeating: "long ", count: 40)),
        ]
        let rows: [[Value]] = (0..<1500).map { _ in
            [
                random.oneIn(9) ? .null : .string(random.uuidString()), random.pick(colours),
                .double(Double(random.int(below: 9000)) / 100),
            ]
        }
        try session.write { for row in rows { _ = try table.insert(row) } }
        #expect(table.rows.map { row in table.columns.map { $0.value(at: row) } } == rows)
        let all = Selection(.table(table))
        func count(_ column: Int, _ isMatch: (String) -> Bool) -> Int {
            rows.count { if case .string(let text) = $0[column] { isMatch(text) } else { false } }
        }
        #expect(try all.matching("uuid CONTAINS[c] '-a'").elements.count == count(0) { $0.contains("-A") })
        #expect(try all.matching("colour CONTAINS 'n'").elements.count == count(1) { $0.contains("n") })
        #expect(try all.matching("price > 45.5").elements.count == rows.count { $0[2].compare(.double(45.5)) > 0 })
        let sorted = try all.ordered("uuid").elements.map { rows[Int($0.target!.key)][0] }
        #expect(sorted == rows.map { $0[0] }.sorted { $0.compare($1) < 0 })
        let newLayouts = try session.firstBytes(in: .chunks).filter { $0 > Chunk.Layout.offsets.rawValue }
        #expect(newLayouts.count == (kind == .format1 ? 0 : 2))
    }
}
