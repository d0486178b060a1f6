import ObjectDBCore

/// The codes that a Realm file gives its types.
enum RealmType: Int64 {
    case int = 0
    case bool, string
    case binary = 4
    case mixed = 6
    case timestamp = 8
    case float, double, decimal, link, linkInList, backlink, objectId, typedLink, uuid
    case list = 19
    case dictionary = 21
}

/// One value, as a Realm file has it.
enum Cell {
    case value(Value)
    /// A negative key stands for no object. The table is nil where the column says which it is.
    case link(table: UInt32?, key: Int64)
    /// Collections inside a mixed value, by their references.
    case list(Int64)
    case dictionary(Int64)

    static let null: Cell = .value(.null)
}

/// A run of values of one type. Each is decoded when it is asked for, which must happen at most once.
struct Leaf {
    let count: Int
    let cell: (Int) throws(DatabaseError) -> Cell

    init(count: Int, cell: @escaping (Int) throws(DatabaseError) -> Cell) {
        self.count = count
        self.cell = cell
    }

    var cells: [Cell] {
        get throws(DatabaseError) { try (0..<count).map(cell) }
    }
}
