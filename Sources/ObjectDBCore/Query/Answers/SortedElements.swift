/// Another answer's elements in order.
final class SortedElements: Answer {
    private let base: any Answer
    private let rankers: [Ranker]
    private lazy var values: [Value] = Array(IteratorSequence(base.snapshot()))
    private lazy var sorter: LazySorter = LazySorter(
        values.indices.map { SortItem(rank: 0, id: UInt64($0)) }, isRanked: false, rankers: rankers
    ) { [values] in values[Int($0)] }

    init(_ base: any Answer, by ordering: Ordering) {
        self.base = base
        rankers = ordering.keys.map(Ranker.init)
    }

    var count: Int { base.count }

    func element(at index: Int) -> Value? { baseIndex(at: index).map { values[$0] } }

    func sourcePosition(at index: Int) -> Int? { baseIndex(at: index).flatMap(base.sourcePosition(at:)) }

    private func baseIndex(at index: Int) -> Int? {
        guard index < values.count else { return nil }
        return Int(sorter.item(at: index).id)
    }
}
