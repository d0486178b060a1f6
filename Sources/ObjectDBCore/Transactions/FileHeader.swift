import Foundation

/// What a file says about itself. It is written when the file is made, and when it replaces an ancestor.
struct FileHeader: Codable {
    static let currentFormat: Int = 1

    var format: Int = FileHeader.currentFormat
    /// Features that a reader must understand. There are none yet, so a file that lists any is refused.
    var requiredFeatures: [String] = []
    var uuid: UUID = UUID()
    /// The oldest first. Nil unless the file is a copy.
    var ancestors: [FileAncestor]?

    static func read(from environment: Environment) throws(DatabaseError) -> FileHeader {
        /// The one field that every format will have.
        struct Format: Decodable {
            let format: Int
        }

        let reader = try environment.beginRead()
        guard let format = try reader.record(Format.self, at: .header)?.format else {
            throw reader.damage("it has no header")
        }
        let header = format == currentFormat ? try reader.record(FileHeader.self, at: .header) : nil
        guard let header, header.requiredFeatures.isEmpty else {
            let needs = header.map { "needs \($0.requiredFeatures)" } ?? "is in format \(format)"
            throw DatabaseError(
                .unsupportedFormat,
                "Cannot open '\(environment.path)': it \(needs), which this version of ObjectDB does not know. "
                    + "Use a newer version.")
        }
        return header
    }

    func write(to environment: Environment) throws(DatabaseError) {
        let writer = try environment.beginWrite()
        try writer.put(record: self, at: .header)
        try writer.commit()
    }
}
