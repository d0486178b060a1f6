/// An element being sorted.
struct SortItem {
    /// Orders it among the elements that it has tied with so far.
    var rank: UInt64
    /// Its row key or its position, either of which rises in the order before sorting.
    var id: UInt64
}

/// Turns one sort key into 64-bit ranks that order as the values do.
///
/// A value that does not fit has further ranks, at greater depths, to settle its ties. A string has one for each
/// seven bytes.
struct Ranker {
    private enum Rank {
        static var null: UInt64 { 0 }
        static var notANumber: UInt64 { 1 }
        static var values: ClosedRange<UInt64> { 2...UInt64.max - 1 }
        static var nilLink: UInt64 { .max }
        /// The lowest byte of a rank of bytes is 2 plus their number, or this if more follow.
        static var unfinished: UInt8 { 10 }
    }

    private enum Form { case integer, real, bytes, compared }

    private enum Folding { case none, caseless, natural }

    private let key: Ordering.Key
    private let route: Route
    /// The column that the path ends in, if it does.
    private let column: Column?
    private let form: Form
    private let folding: Folding
    /// The words that are not NaN, for reals.
    private let infinity: Int64
    /// All ones for a descending key.
    private let inversion: UInt64

    init(_ key: Ordering.Key) {
        self.key = key
        route = key.route
        column = if case .column(let column)? = route.steps.last { column } else { nil }
        inversion = key.isAscending ? 0 : .max
        infinity = route.type.value == .float ? Float.infinity.word : Double.infinity.word
        folding = key.collation == .natural ? .natural : key.collation == .caseless ? .caseless : .none
        form =
            switch (route.type.value, route.steps.last) {
            case _ where key.search != nil: .real
            // The sum of some rows' integers may not be one.
            case (_, .aggregate?), (.decimal, _), (.any, _): .compared
            case (.bool, _), (.int, _), (.link, _): .integer
            case (.float, _), (.double, _), (.date, _): .real
            case (.string, _), (.data, _), (.uuid, _), (.objectId, _): .bytes
            }
    }

    /// The column to read chunk by chunk, if rows can be ranked that way.
    var scannedColumn: Column? { form == .compared || key.search != nil ? nil : route.directColumn }

    /// Whether elements that share this rank may still differ in the key.
    func hasMore(after rank: UInt64, depth: Int) -> Bool {
        let rank = rank ^ inversion
        return switch form {
        case .integer: depth == 0 && (rank == Rank.values.lowerBound || rank == Rank.values.upperBound)
        case .bytes: UInt8(truncatingIfNeeded: rank) == Rank.unfinished
        case .real, .compared: false
        }
    }

    /// Passes `body` the first rank of each of `slots`, in slot order but for the nulls, which come first.
    @inline(__always)
    func forEachRank(of slots: SlotMask, inChunk number: Chunk.Number, of column: Column, _ body: (SortItem) -> Void) {
        let first = Chunk.row(number, slot: 0)
        guard form != .bytes else {
            return slots.forEachSlot { slot in
                let row = first &+ UInt64(truncatingIfNeeded: slot)
                body(SortItem(rank: rank(inColumn: column, row: row, depth: 0) ^ inversion, id: row))
            }
        }
        let chunk = column.cells.chunk(number)
        slots.subtracting(chunk.present).forEachSlot {
            body(SortItem(rank: Rank.null ^ inversion, id: first + UInt64($0)))
        }
        chunk.forEachWord(in: slots) { slot, word in
            body(SortItem(rank: rank(of: word, depth: 0) ^ inversion, id: first &+ UInt64(truncatingIfNeeded: slot)))
        }
    }

    func rank(_ items: UnsafeMutableBufferPointer<SortItem>, depth: Int, element: (UInt64) -> Value) {
        guard form == .compared else {
            for index in items.indices {
                items[index].rank = rank(of: element(items[index].id), depth: depth) ^ inversion
            }
            return
        }
        let values = items.map { key.value(of: element($0.id)) }
        var previous = 0
        var rank: UInt64 = 0
        for index in values.indices.sorted(by: { Ordering.compare(values[$0], values[$1]) < 0 }) {
            if Ordering.compare(values[previous], values[index]) != 0 { rank += 1 }
            items[index].rank = rank ^ inversion
            previous = index
        }
    }

    private func rank(of element: Value, depth: Int) -> UInt64 {
        if let score = key.score(of: element) { return rank(of: score.word, depth: depth) }
        let nilLink = key.chainsOptionals ? Rank.null : Rank.nilLink
        if let column {
            return route.owner(from: element).map { rank(inColumn: column, row: $0, depth: depth) } ?? nilLink
        }
        guard let value = route.value(in: Scope(element: element)) else { return nilLink }
        if value.isNull { return Rank.null }
        return value.word.map { rank(of: $0, depth: depth) } ?? value.withBytes { rank(ofText: $0, depth: depth) }
    }

    @inline(never)
    private func rank(inColumn column: Column, row: RowKey, depth: Int) -> UInt64 {
        if form == .bytes { return column.cells.bytes(at: row).map { rank(ofText: $0, depth: depth) } ?? Rank.null }
        return column.cells.word(at: row).map { rank(of: $0, depth: depth) } ?? Rank.null
    }

    @inline(__always)
    private func rank(of word: Int64, depth: Int) -> UInt64 {
        let rank = UInt64(bitPattern: word ^ .min)
        guard form == .real else {
            return depth > 0 ? rank : min(max(rank, Rank.values.lowerBound), Rank.values.upperBound)
        }
        if word > infinity || word < ~infinity { return Rank.notANumber }
        // The word of -0 is -1, and it ties with 0.
        return word == -1 ? rank &+ 1 : rank
    }

    @inline(__always)
    private func rank(ofText text: Bytes, depth: Int) -> UInt64 {
        switch folding {
        case .none: Self.rank(of: text, depth: depth)
        case .caseless: Self.caselessRank(of: text, depth: depth)
        case .natural: Self.naturalRank(of: text, depth: depth)
        }
    }

    private static func caselessRank(of text: Bytes, depth: Int) -> UInt64 {
        let folder = TextFolder(options: .caseInsensitive)
        guard text.isASCII else { return folder.folded(text).withUnsafeBytes { rank(of: $0, depth: depth) } }
        return folder.withFoldedASCII(text.after(7 * depth).first(8)) { rank(of: $0, depth: 0) }
    }

    /// The rank that the text's key would have as bytes. The key is worked out no further than that takes.
    private static func naturalRank(of text: Bytes, depth: Int) -> UInt64 {
        var rank: UInt64 = 0
        var offset = -7 * depth
        NaturalOrder.visitKey(of: text) { byte in
            if (0..<7).contains(offset) { rank |= UInt64(byte) << (56 - 8 * offset) }
            offset += 1
            return offset < 8
        }
        return rank | UInt64(2 + min(max(offset, 0), 8))
    }

    private static func rank(of bytes: Bytes, depth: Int) -> UInt64 {
        let start = 7 * depth
        let rest = bytes.count - start
        if rest >= 8 {
            return bytes.loadUnaligned(fromByteOffset: start, as: UInt64.self).bigEndian & ~0xff
                | UInt64(Rank.unfinished)
        }
        var rank = UInt64(2 + rest)
        for offset in 0..<rest { rank |= UInt64(bytes[start + offset]) << (56 - 8 * offset) }
        return rank
    }
}
