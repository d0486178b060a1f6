/// A selection's answer, worked out as far as it is read. It is good only while ``isCurrent``.
package final class Matches {
    private let answer: any Answer
    /// It also keeps the catalog alive, which tables do not.
    private let selection: Selection
    /// The session's `changeStamp` when the answer was last known to be right.
    private var changeStamp: UInt64
    private lazy var inputs: Selection.Inputs = Selection.Inputs(selection)

    init(_ answer: any Answer, to selection: Selection) {
        self.answer = answer
        self.selection = selection
        changeStamp = selection.catalog.store.changeStamp
    }

    /// Whether nothing that the selection reads has changed, so that a loop can change other columns at no cost here.
    package var isCurrent: Bool {
        let now = selection.catalog.store.changeStamp
        guard now != changeStamp else { return true }
        guard !inputs.haveChanged(since: changeStamp) else { return false }
        changeStamp = now
        return true
    }

    /// It touches no row where an index can tell, and sorts only for a limit or a distinct.
    package var count: Int { answer.count }

    /// Nil outside the answer. Objects are links. Reading near the front neither scans nor sorts the rest.
    package func element(at index: Int) -> Value? {
        index < 0 ? nil : answer.element(at: index)
    }

    /// The first index of an element equal to `value`.
    package func index(of value: Value) -> Int? {
        answer.index(of: value)
    }

    /// Where the element is in the source, if that is a collection.
    func sourcePosition(at index: Int) -> Int? {
        index < 0 ? nil : answer.sourcePosition(at: index)
    }

    /// A snapshot of membership and order, which later writes and refreshes do not affect.
    package func makeIterator() -> Iterator {
        answer.snapshot()
    }
}

extension Matches: Sequence {
    /// It goes through one of three arrays; the others are empty. It refers to nothing in the session.
    package struct Iterator: IteratorProtocol {
        private var chunks: [ChunkSlots] = []
        private var rows: [SortItem] = []
        private var values: [Value] = []
        private var table: SchemaID = 0
        /// The next index in the array. For chunks it counts words of their masks.
        private var position: Int = 0
        /// What is left of the current word of a mask, and the row that its lowest bit stands for.
        private var bits: UInt64 = 0
        private var firstRow: RowKey = 0

        init(chunks: [ChunkSlots], table: SchemaID) {
            self.chunks = chunks
            self.table = table
        }

        init(rows: [SortItem], table: SchemaID) {
            self.rows = rows
            self.table = table
        }

        init(values: [Value]) {
            self.values = values
        }

        /// A row that will soon be due, if the rows are sorted, and so lie all over the table.
        package var upcomingRow: RowKey? { position + 8 < rows.count ? rows[position + 8].id : nil }

        package mutating func next() -> Value? {
            while bits == 0, position >> 3 < chunks.count {
                bits = chunks[position >> 3].slots.words[position & 7]
                firstRow = Chunk.row(chunks[position >> 3].number, slot: 64 * (position & 7))
                position += 1
            }
            if bits != 0 {
                defer { bits &= bits &- 1 }
                return .link(
                    RowID(table: table, key: firstRow &+ RowKey(truncatingIfNeeded: bits.trailingZeroBitCount)))
            }
            guard position < rows.count + values.count else { return nil }
            defer { position += 1 }
            return values.isEmpty ? .link(RowID(table: table, key: rows[position].id)) : values[position]
        }
    }
}

extension Catalog {
    /// Deletes the objects that a query matches, as ``delete(_:)`` does.
    package func delete(matching matches: Matches) {
        delete(matches.lazy.compactMap { $0.target })
    }
}
