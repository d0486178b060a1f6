/// The LMDB databases of a file. They are fixed: tables, columns and indexes share them under key prefixes.
package enum Keyspace: Int, CaseIterable, Sendable {
    /// The header, the schema and each table's counters.
    case meta
    /// Column chunks, and the chunks that say which rows live.
    case chunks
    /// Values too big for a chunk, and the nodes of long collections.
    case values
    /// Blocks of index and backlink entries.
    case indexes
    /// What the latest commits changed.
    case journal

    /// Those that a copy of the file takes along. Their keys begin with an id.
    static let contents: [Keyspace] = [.meta, .chunks, .values, .indexes]

    static let namePrefix: String = "objectdb."

    var name: String { Self.names[rawValue] }

    private static let names: [String] = allCases.map { "\(namePrefix)\($0)" }

    func withName<Result>(_ body: (Bytes) -> Result) -> Result {
        var name = name
        return name.withUTF8 { body(Bytes($0)) }
    }
}
