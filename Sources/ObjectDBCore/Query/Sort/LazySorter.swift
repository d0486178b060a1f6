/// A stable radix sort, from the most significant bits, that sorts only as far as it is read from either end.
struct LazySorter {
    enum End { case front, back }

    /// Items that are in the right place as a group, and not yet among themselves.
    private struct Run {
        var range: Range<Int>
        var key: Int = 0
        var depth: Int = 0
        var isRanked: Bool = true
    }

    private typealias Items = UnsafeMutableBufferPointer<SortItem>

    private static var insertionLimit: Int { 24 }
    private static var digitLimit: Int { 11 }

    private(set) var items: [SortItem]
    private let rankers: [Ranker]
    private let element: (UInt64) -> Value
    /// In order, with the one that is nearest to `workingEnd` last.
    private var runs: [Run]
    private var workingEnd: End = .front
    private var scratch: [SortItem] = []
    private var offsets: [Int] = []

    /// - Parameters:
    ///   - items: Those of equal rank must be in the order of their ids.
    ///   - isRanked: Whether they have their first ranks already.
    ///   - rankers: With none, the first ranks are all that it sorts by.
    ///   - element: Gives the element that an id stands for.
    init(_ items: consuming [SortItem], isRanked: Bool, rankers: [Ranker], element: @escaping (UInt64) -> Value) {
        runs = items.count > 1 ? [Run(range: items.indices, isRanked: isRanked)] : []
        self.items = items
        self.rankers = rankers
        self.element = element
    }

    /// How many items have yet to reach their final places.
    var unsettledCount: Int { runs.reduce(0) { $0 + $1.range.count } }

    /// The item that belongs at `position`, found from the nearer end.
    mutating func item(at position: Int) -> SortItem {
        settle(from: position <= items.count / 2 ? .front : .back, through: position)
        return items[position]
    }

    /// Puts the items from one end up to and including `position` in their final places.
    mutating func settle(from end: End, through position: Int) {
        func isReached(_ run: Run) -> Bool {
            end == .front ? run.range.lowerBound <= position : run.range.upperBound > position
        }
        guard let nearest = end == workingEnd ? runs.last : runs.first, isReached(nearest) else { return }
        if exchange(&workingEnd, with: end) != end { runs.reverse() }
        var all: [SortItem] = []
        swap(&all, &items)
        all.withUnsafeMutableBufferPointer { all in
            while let run = runs.last, isReached(run) {
                runs.removeLast()
                let firstPart = runs.count
                refine(run, Items(rebasing: all[run.range]))
                if end == .back { runs[firstPart...].reverse() }
            }
        }
        items = all
        if runs.isEmpty { scratch = [] }
    }

    /// Splits a run, and appends its parts with the frontmost last.
    private mutating func refine(_ run: Run, _ items: Items) {
        if !run.isRanked { rankers[run.key].rank(items, depth: run.depth, element: element) }
        var lowest: UInt64 = .max
        var highest: UInt64 = .min
        for item in items { (lowest, highest) = (min(lowest, item.rank), max(highest, item.rank)) }
        if lowest == highest { return breakTie(in: run.range, of: run, rank: lowest) }
        guard items.count <= Self.insertionLimit else { return distribute(run, items, ranks: lowest...highest) }

        for next in 1..<items.count {
            let item = items[next]
            var place = next
            while place > 0, items[place - 1].rank > item.rank {
                items[place] = items[place - 1]
                place -= 1
            }
            items[place] = item
        }
        var end = items.count
        for start in items.indices.reversed() where start == 0 || items[start - 1].rank != items[start].rank {
            let offset = run.range.lowerBound
            if end - start > 1 { breakTie(in: offset + start..<offset + end, of: run, rank: items[start].rank) }
            end = start
        }
    }

    private mutating func breakTie(in range: Range<Int>, of run: Run, rank: UInt64) {
        if rankers.isEmpty { return }
        if rankers[run.key].hasMore(after: rank, depth: run.depth) {
            runs.append(Run(range: range, key: run.key, depth: run.depth + 1, isRanked: false))
        } else if run.key + 1 < rankers.count {
            runs.append(Run(range: range, key: run.key + 1, isRanked: false))
        }
    }

    /// Splits the run by the highest bits in which its ranks differ.
    private mutating func distribute(_ run: Run, _ items: Items, ranks: ClosedRange<UInt64>) {
        let lowest = ranks.lowerBound
        let width = 64 - (ranks.upperBound - lowest).leadingZeroBitCount
        let digitWidth = min(Self.digitLimit, 62 - items.count.leadingZeroBitCount)
        let shift = UInt64(max(0, width - digitWidth))
        func digit(_ item: SortItem) -> Int { Int(truncatingIfNeeded: (item.rank &- lowest) &>> shift) }

        scratch.removeAll(keepingCapacity: true)
        scratch.append(contentsOf: items)
        offsets.removeAll(keepingCapacity: true)
        offsets.append(contentsOf: repeatElement(0, count: Int((ranks.upperBound - lowest) >> shift) + 1))
        offsets.withUnsafeMutableBufferPointer { [scratch] offsets in
            for item in scratch { offsets[digit(item)] &+= 1 }
            var total = 0
            for index in offsets.indices { (offsets[index], total) = (total, total &+ offsets[index]) }
            for item in scratch {
                items[offsets[digit(item)]] = item
                offsets[digit(item)] &+= 1
            }
        }
        // Each offset is now the end of its bucket.
        for index in offsets.indices.reversed() {
            let start = index == 0 ? 0 : offsets[index - 1]
            guard offsets[index] - start > 1 else { continue }
            let range = run.range.lowerBound + start..<run.range.lowerBound + offsets[index]
            runs.append(Run(range: range, key: run.key, depth: run.depth))
        }
    }
}
