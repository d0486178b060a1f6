import Foundation
import TestSupport

@testable import ObjectDBCore

/// A new file that is written in one of the ways that there are.
final class EncodedFile {
    enum Kind: CaseIterable {
        case format1, format2
        #if Encryption
            case encrypted
        #endif
    }

    let directory: TemporaryDirectory
    let key: EncryptionKey?

    init(_ kind: Kind) throws {
        directory = try TemporaryDirectory()
        key = [.format1, .format2].contains(kind) ? nil : try EncryptionKey(Data(0..<64))
        let encoding = FileEncoding(format: kind == .format1 ? .first : .second, key: key)
        try FileHeader().write(to: Environment(creating: path, inMemory: false), encoding: encoding)
    }

    var path: String { directory.file().path }

    func database() throws -> Database { try Database.open(.file(path: path), creating: false, key: key) }

    /// Opens it with a model, and leaves its format alone. Decrypted values are freed almost at once.
    func open(_ model: Model) throws -> Session {
        let database = try database()
        database.hasOpener.store(true, ordering: .relaxed)
        database.limitDecryptedValues(to: 32 << 10)
        let session = try Session(database: database)
        try session.open(model)
        return session
    }
}

extension SeededRandom {
    mutating func uuidString() -> String {
        UUID(uuid: unsafeBitCast((next(), next()), to: uuid_t.self)).uuidString
    }
}

extension Session {
    /// The first byte of each stored value.
    func firstBytes(in keyspace: Keyspace) throws -> Set<UInt8> {
        var bytes: Set<UInt8> = []
        try Footing(store.reader).forEachValue(in: keyspace, encoding: store.encoding) { bytes.insert($1[0]) }
        return bytes
    }
}
