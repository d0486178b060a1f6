import Foundation

/// What a file says about itself. Other processes read it only when they open the file.
struct FileHeader: Codable {
    /// What a reader must understand beyond the format.
    enum Feature: String {
        case encryption
        /// Tables that hold several classes.
        case subclasses
    }

    /// The part that anyone can read, and that says whether the rest can be. Every format has its first two fields.
    private struct Cover: Codable {
        let format: Int
        let requiredFeatures: [String]?
        let encryption: Cipher.Parameters?
    }

    var uuid: UUID = UUID()
    /// The oldest first. Nil unless the file is a copy.
    var ancestors: [FileAncestor]?
    /// It follows the encoding that the header is written with, as does the feature of encryption.
    private var format: FileFormat = .current
    private var requiredFeatures: [String] = []

    init(uuid: UUID = UUID(), ancestors: [FileAncestor]? = nil) {
        self.uuid = uuid
        self.ancestors = ancestors
    }

    // MARK: Reading

    /// The header, and how the rest of the file is written.
    /// - Parameter original: The path for errors to name, if the reader is on a temporary copy.
    /// - Throws: Unless this build knows all that the file needs, and `key` is the file's, or nil for one that has none.
    static func read(from reader: Transaction, key: EncryptionKey?, original: String? = nil) throws(DatabaseError)
        -> (header: FileHeader, encoding: FileEncoding)
    {
        let path = original ?? reader.environment.path
        guard let cover = try FileEncoding(key: nil).record(Cover.self, at: .header, of: reader) else {
            throw reader.damage("it has no header")
        }
        let unknown = (cover.requiredFeatures ?? []).filter { Feature(rawValue: $0) == nil }
        guard let format = FileFormat(rawValue: cover.format), unknown.isEmpty else {
            let cause = unknown.isEmpty ? "is in format \(cover.format)" : "needs \(unknown)"
            throw DatabaseError(
                .unsupportedFormat,
                "Cannot open '\(path)': it \(cause), which this version of ObjectDB does not know. Use a newer version."
            )
        }
        let cipher = key.flatMap { key in cover.encryption.map { Cipher(key: key, salt: $0.salt) } }
        guard cipher?.parameters.keyCheck == cover.encryption?.keyCheck, cipher != nil || key == nil else {
            throw .wrongKey(key, forFileAt: path, isEncrypted: cover.encryption != nil)
        }
        let encoding = FileEncoding(format: format, cipher: cipher)
        return (try read(from: reader, encoding: encoding), encoding)
    }

    static func read(from reader: Transaction, encoding: FileEncoding) throws(DatabaseError) -> FileHeader {
        let place: StorageKey = encoding.cipher == nil ? .header : .sealedHeader
        guard let header = try encoding.record(FileHeader.self, at: place, of: reader),
            encoding.cipher == nil || header.format == encoding.format
        else { throw reader.damage("it has no header") }
        return header
    }

    // MARK: Writing

    /// - Returns: Whether the header lacked the feature.
    mutating func require(_ feature: Feature) -> Bool {
        guard !requiredFeatures.contains(feature.rawValue) else { return false }
        requiredFeatures.append(feature.rawValue)
        return true
    }

    func write(to writer: Transaction, encoding: FileEncoding) throws(DatabaseError) {
        var header = self
        header.format = encoding.format
        header.requiredFeatures.removeAll { $0 == Feature.encryption.rawValue }
        if encoding.cipher != nil { _ = header.require(.encryption) }
        guard let cipher = encoding.cipher else { return try encoding.put(record: header, at: .header, of: writer) }
        let cover = Cover(
            format: header.format.rawValue, requiredFeatures: header.requiredFeatures, encryption: cipher.parameters)
        try FileEncoding(key: nil).put(record: cover, at: .header, of: writer)
        try encoding.put(record: header, at: .sealedHeader, of: writer)
    }

    /// Writes it in a commit of its own.
    func write(to environment: Environment, encoding: FileEncoding) throws(DatabaseError) {
        let writer = try environment.beginWrite()
        try write(to: writer, encoding: encoding)
        try writer.commit()
    }
}

extension DatabaseError {
    package static func wrongKey(_ key: EncryptionKey?, forFileAt path: String, isEncrypted: Bool) -> DatabaseError {
        let cause =
            switch (isEncrypted, key) {
            case (false, _): "it is not encrypted. Open it without an encryption key, and write a copy with one"
            case (true, nil): "it is encrypted, and no encryption key was given"
            case (true, _): "the encryption key is not the one that it was encrypted with"
            }
        return DatabaseError(.wrongKey, "Cannot open '\(path)': \(cause).")
    }
}
