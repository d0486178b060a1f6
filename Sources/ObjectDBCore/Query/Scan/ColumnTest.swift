/// A comparison of one column with constants, run on the stored words or bytes.
final class ColumnTest {
    private enum Kernel {
        case words(WordSet)
        case bytes(TextMatcher)
        /// Decimals and values of type `any` have to be decoded.
        case values
    }

    let column: Column
    let test: ValueTest
    let matchesNull: Bool
    /// Nil unless the test is a search for words.
    let search: ColumnSearch?
    /// It finds the values that pass before the test is inverted.
    private let kernel: Kernel

    init(_ column: Column, _ test: ValueTest) {
        self.column = column
        self.test = test
        matchesNull = test.matches(.null)
        if case .text(let matcher, _) = test.kind, case .words(let query) = matcher.pattern {
            search = ColumnSearch(column, for: query)
        } else {
            search = nil
        }
        switch column.type.value {
        case .decimal, .any: kernel = .values
        case .string, .data, .uuid, .objectId: kernel = .bytes(TextMatcher(test.kind))
        default: kernel = WordSet(test.kind, in: column).map(Kernel.words) ?? .values
        }
    }

    /// Roughly the nanoseconds that a scan spends on each row.
    var cost: Int {
        switch kernel {
        case .words(let words): words.needsLookups ? 20 : 1
        case .bytes: search == nil || search?.index != nil ? 10 : 1000
        case .values: 50
        }
    }

    func matches(row: RowKey) -> Bool {
        switch kernel {
        case .words(let words): column.cells.word(at: row).map { words.contains($0) != test.isInverted } ?? matchesNull
        case .bytes(let matcher):
            column.cells.bytes(at: row).map { matcher.matches($0) != test.isInverted } ?? matchesNull
        case .values: test.matches(column.value(at: row))
        }
    }

    func matchingSlots(among candidates: SlotMask, inChunk number: Chunk.Number) -> SlotMask {
        if let search, let found = search.candidates(inChunk: number) {
            return (candidates & found).keeping { search.isExact || matches(row: Chunk.row(number, slot: $0)) }
        }
        let chunk = column.cells.chunk(number)
        let present = candidates & chunk.present
        let found: SlotMask
        switch kernel {
        case .words(let words): found = words.slots(among: present, in: chunk)
        case .bytes(let matcher):
            let external = present & chunk.external
            found =
                Self.slots(among: present.subtracting(external), in: chunk, matching: matcher)
                | external.keeping { column.cells.bytes(at: Chunk.row(number, slot: $0)).map(matcher.matches) == true }
        case .values: return candidates.keeping { matches(row: Chunk.row(number, slot: $0)) }
        }
        let passed = test.isInverted ? present.subtracting(found) : found
        return matchesNull ? passed | candidates.subtracting(present) : passed
    }

    private static func slots(among candidates: SlotMask, in chunk: Chunk, matching matcher: TextMatcher) -> SlotMask {
        let isPlain = matcher.folder.options.isEmpty
        switch matcher.pattern {
        case .equal(let bytes) where isPlain:
            return bytes.withUnsafeBytes { wanted in
                chunk.slots(among: candidates) { $0.count == wanted.count && $0.hasPrefix(wanted) }
            }
        case .prefix(let bytes) where isPlain:
            return bytes.withUnsafeBytes { wanted in chunk.slots(among: candidates) { $0.hasPrefix(wanted) } }
        default: break
        }
        // One search of the heap answers CONTAINS, and leaves few rows for the slower tests to look at.
        guard chunk.isHeapInSlotOrder, candidates.count >= Chunk.sparseLimit,
            let needle = matcher.requiredBytes,
            isPlain || chunk.heap.isASCII
        else { return chunk.slots(among: candidates, where: matcher.matches) }
        let suspects = matcher.folder.withFoldedASCII(chunk.heap) { text in
            candidates & needle.withUnsafeBytes { chunk.slots(containing: $0, in: text) }
        }
        if case .substring = matcher.pattern { return suspects }
        return chunk.slots(among: suspects, where: matcher.matches)
    }
}

extension TextMatcher {
    /// The test on the stored bytes of values that are all of its constants' type, and that sort as their bytes do.
    fileprivate init(_ kind: ValueTest.Kind) {
        func bytes(_ value: Value) -> [UInt8] { value.withBytes { Array($0) } }
        func edge(_ bound: ValueTest.Bound, isPast: Bool) -> [UInt8] { bytes(bound.value) + (isPast ? [0] : []) }
        let pattern: Pattern
        switch kind {
        case .text(let matcher, _):
            self = matcher
            return
        case .equal(let value): pattern = value.isNull ? .oneOf([]) : .equal(bytes(value))
        case .oneOf(let values): pattern = .oneOf(Set(values.lazy.filter { !$0.isNull }.map(bytes)))
        case .range(let lower, let upper):
            pattern = .range(
                from: lower.map { edge($0, isPast: !$0.isInclusive) } ?? [],
                before: upper.map { edge($0, isPast: $0.isInclusive) })
        }
        self.init(pattern)
    }
}
