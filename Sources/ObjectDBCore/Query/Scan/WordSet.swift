/// The words of a column that pass a test, which is how a scan compares without making a value for each row.
struct WordSet {
    /// With more ranges than this, looking each word up beats a pass over the chunk for each range.
    private static let passLimit: Int = 8

    private(set) var ranges: [ClosedRange<Int64>] = []
    private var singles: Set<Int64> = []

    /// Nil if the test is not one of equality or order.
    init?(_ kind: ValueTest.Kind, in column: Column) {
        let scale = WordScale(column)
        switch kind {
        case .equal(let value): ranges = scale.words(equalTo: value)
        case .oneOf(let values): ranges = values.flatMap(scale.words(equalTo:))
        case .range(let lower, let upper): ranges = scale.words(from: lower, to: upper).map { [$0] } ?? []
        case .text: return nil
        }
        guard ranges.count > Self.passLimit else { return }
        singles = Set(ranges.lazy.filter { $0.lowerBound == $0.upperBound }.map(\.lowerBound))
        ranges.removeAll { $0.lowerBound == $0.upperBound }
    }

    var needsLookups: Bool { !singles.isEmpty }

    func contains(_ word: Int64) -> Bool {
        ranges.contains { $0.contains(word) } || singles.contains(word)
    }

    /// The slots among `candidates`, none of them null, whose words are in the set.
    func slots(among candidates: SlotMask, in chunk: Chunk) -> SlotMask {
        var found = SlotMask()
        for range in ranges { found = found | chunk.slots(among: candidates, within: range) }
        if needsLookups { found = found | candidates.keeping { chunk.word(at: $0).map(singles.contains) == true } }
        return found
    }
}
