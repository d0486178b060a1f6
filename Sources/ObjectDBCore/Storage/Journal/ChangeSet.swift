/// What one or more commits changed: which rows and columns, but not the values.
struct ChangeSet {
    /// A way in which a row can change.
    enum Topic: Hashable {
        case inserted, deleted
        /// Its value or collection in a column was set.
        case changed(column: SchemaID)
        /// It gained or lost a link from a column.
        case relinked(column: SchemaID)
    }

    struct CollectionID: Hashable {
        let column: SchemaID
        let owner: RowKey
    }

    /// Past this many edits, comparing a collection with what it was is as quick as replaying them.
    static let editLimit: Int = 4096

    var rows: [Topic: RowSet] = [:]
    /// The edits to each collection, in order. Nil if there were too many to keep.
    var edits: [CollectionID: [CollectionEdit]]? = [:]

    subscript(topic: Topic) -> RowSet { rows[topic] ?? RowSet() }

    /// Adds what happened next.
    mutating func append(_ later: ChangeSet) {
        for (topic, changed) in later.rows { rows[topic, default: RowSet()].formUnion(changed) }
        guard let laterEdits = later.edits else {
            edits = nil
            return
        }
        for (collection, added) in laterEdits { edits?[collection, default: []] += added }
    }
}

/// One change to a list, a set or a map, by the positions at the time.
enum CollectionEdit {
    case insert(Range<Int>)
    case remove(Range<Int>)
    case replace(Int)
    case move(from: Int, to: Int)
}
