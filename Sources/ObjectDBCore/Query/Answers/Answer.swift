/// The elements that some part of a query yields, worked out no sooner than they are asked for.
///
/// An answer is good only until something that it reads changes. Indices are never negative.
protocol Answer: AnyObject {
    var count: Int { get }
    /// Nil past the end.
    func element(at index: Int) -> Value?
    /// Where the element is in the collection that the query began with, if it began with one.
    func sourcePosition(at index: Int) -> Int?
    func index(of value: Value) -> Int?
    func snapshot() -> Matches.Iterator
}

extension Answer {
    func sourcePosition(at index: Int) -> Int? { nil }

    func index(of value: Value) -> Int? {
        IteratorSequence(snapshot()).enumerated().first { $0.element == value }?.offset
    }

    func snapshot() -> Matches.Iterator {
        Matches.Iterator(values: (0..<count).compactMap(element(at:)))
    }
}

/// A whole list, set or map, read in place.
final class WholeCollection: Answer {
    private let collection: StoredCollection

    init(_ collection: StoredCollection) {
        self.collection = collection
    }

    var count: Int { collection.count }

    func element(at index: Int) -> Value? { index < count ? collection[index] : nil }

    func sourcePosition(at index: Int) -> Int? { index < count ? index : nil }

    func index(of value: Value) -> Int? { collection.firstPosition(of: value) }

    func snapshot() -> Matches.Iterator { Matches.Iterator(values: collection.elements) }
}

/// The objects that link to a row through a column, once for each link, read in place.
final class LinkingRows: Answer {
    private let column: Column
    private let target: RowID

    init(through column: Column, to target: RowID) {
        self.column = column
        self.target = target
    }

    private(set) lazy var count: Int = column.backlinks?.count(of: target) ?? 0

    func element(at index: Int) -> Value? {
        column.backlinks?.source(at: index, of: target).map { .link(RowID(table: column.table.id, key: $0)) }
    }

    func snapshot() -> Matches.Iterator { Matches.Iterator(values: column.objects(linkingTo: target)) }
}

/// Elements that are all known already.
final class ValueList: Answer {
    private let values: [Value]

    init(_ values: [Value]) {
        self.values = values
    }

    var count: Int { values.count }

    func element(at index: Int) -> Value? { index < values.count ? values[index] : nil }

    func snapshot() -> Matches.Iterator { Matches.Iterator(values: values) }
}

/// The elements of another answer that pass a test, which sees them once each and in order.
final class Subsequence: Answer {
    /// This many elements are read one by one before the base is listed, since `first` often needs no more.
    private static let probeLimit: Int = 64

    private let base: any Answer
    private let isKept: (_ element: Value, _ index: Int) -> Bool
    private var rest: Matches.Iterator?
    private var testedCount: Int = 0
    private var kept: [(element: Value, index: Int)] = []

    init(of base: any Answer, where isKept: @escaping (_ element: Value, _ index: Int) -> Bool) {
        self.base = base
        self.isKept = isKept
    }

    /// The first element for each key. Those whose paths cross a nil link have no key, and are left out.
    convenience init(of base: any Answer, distinctBy ordering: Ordering) {
        guard ordering.keys.count > 1 else {
            let route = ordering.keys[0].route
            var seen: Set<Value> = []
            self.init(of: base) { element, _ in
                route.value(in: Scope(element: element)).map { seen.insert($0).inserted } == true
            }
            return
        }
        var seen: Set<[Value?]> = []
        self.init(of: base) { element, _ in
            let key = ordering.key(of: element)
            return !key.contains(nil) && seen.insert(key).inserted
        }
    }

    var count: Int {
        _ = reach(.max)
        return kept.count
    }

    func element(at index: Int) -> Value? { reach(index) ? kept[index].element : nil }

    func sourcePosition(at index: Int) -> Int? { reach(index) ? base.sourcePosition(at: kept[index].index) : nil }

    private func reach(_ index: Int) -> Bool {
        while kept.count <= index, let element = nextElement(toReach: index) {
            if isKept(element, testedCount) { kept.append((element, testedCount)) }
            testedCount += 1
        }
        return index < kept.count
    }

    private func nextElement(toReach index: Int) -> Value? {
        if rest == nil {
            if max(index, testedCount) < Self.probeLimit { return base.element(at: testedCount) }
            rest = base.snapshot()
            for _ in 0..<testedCount { _ = rest?.next() }
        }
        return rest?.next()
    }
}

/// The elements of another answer at a range of indices, as far as it has them.
final class Window: Answer {
    private let base: any Answer
    private let range: Range<Int>

    init(_ range: Range<Int>, of base: any Answer) {
        self.base = base
        self.range = range
    }

    /// A full window does not need the rest to be counted.
    private(set) lazy var count: Int =
        range.isEmpty || range.upperBound < 1 << 16 && base.element(at: range.upperBound - 1) != nil
        ? range.count : range.clamped(to: 0..<base.count).count

    func element(at index: Int) -> Value? {
        index < range.count ? base.element(at: range.lowerBound + index) : nil
    }

    func sourcePosition(at index: Int) -> Int? {
        index < range.count ? base.sourcePosition(at: range.lowerBound + index) : nil
    }
}
