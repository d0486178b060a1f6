import ObjectDBCommandLine
import ObjectDBCore

extension SortKey {
    private static let collations: [String: Collation] = ["nocase": .caseless, "natural": .natural]

    /// Reads one part of `--sort`, such as `name:natural:desc`.
    init(option: Substring) throws {
        let parts = option.split { $0 == ":" || $0 == " " }
        let words = parts.dropFirst().map { $0.lowercased() }
        let directions = words.filter { $0 == "asc" || $0 == "desc" }
        let collations = words.compactMap { Self.collations[$0] }
        guard let path = parts.first, directions.count <= 1, collations.count <= 1,
            directions.count + collations.count == words.count
        else {
            throw UsageError(
                message: "--sort takes properties, each perhaps followed by :asc or :desc, and by :nocase or :natural.")
        }
        self.init(
            try PropertyPath(dottedWithAggregates: String(path)), ascending: directions != ["desc"],
            collation: collations.first ?? .bytes)
    }
}
