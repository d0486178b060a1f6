import Foundation

/// What a file says about itself. It is written once, when the file is made.
struct FileHeader: Codable {
    static let currentFormat: Int = 1

    var format: Int = FileHeader.currentFormat
    /// Features that a reader must understand. There are none yet, so a file that lists any is refused.
    var requiredFeatures: [String] = []
    var uuid: UUID = UUID()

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

// The header and the schema are JSON, so that they can gain fields and be read with any LMDB tool.
extension Transaction {
    func record<Record: Decodable>(_ type: Record.Type, at key: StorageKey) throws(DatabaseError) -> Record? {
        guard let bytes = try key.withBytes({ key throws(DatabaseError) in try get(key, in: .meta) }) else {
            return nil
        }
        guard let record = try? JSONDecoder().decode(type, from: Data(bytes)) else {
            throw damage("its header or its schema cannot be read")
        }
        return record
    }

    func put(record: some Encodable, at key: StorageKey) throws(DatabaseError) {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .sortedKeys
        guard let json = try? encoder.encode(record) else { trap("A schema could not be encoded.") }
        let outcome = json.withUnsafeBytes { json in
            key.withBytes { key in Result { () throws(DatabaseError) in try put(json, at: key, in: .meta) } }
        }
        try outcome.get()
    }
}
