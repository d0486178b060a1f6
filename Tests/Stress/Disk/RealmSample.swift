import Foundation
import ObjectDBCore

/// A file that Realm wrote. A ``Ledger`` that opens it converts it, and adds its own classes beside those that it has.
enum RealmSample {
    /// What a workload calls its copy.
    static let file: String = "converted.realm"

    static var schemaVersion: UInt64 { Encryption.keyData == nil ? 3 : 7 }

    private static let bytes: Result<Data, any Error> = Result {
        let name = Encryption.keyData == nil ? "folders-v3" : "encrypted-copy"
        let fixtures = URL(filePath: #filePath).deletingLastPathComponent().appending(
            path: "../../ObjectDBRealmFileTests/Fixtures")
        return try Data(contentsOf: fixtures.appending(path: name + ".realm").standardized)
    }

    /// What a conversion gives that nothing disturbs.
    private static let expected: Result<[[Value]], any Error> = Result {
        var values: [[Value]] = []
        try inTemporaryDirectory { path in
            try write(to: path)
            _ = try Ledger(path: path, schemaVersion: schemaVersion)
            values = try ownValues(at: path)
        }
        return values
    }

    static func write(to path: String) throws {
        try bytes.get().write(to: URL(filePath: path))
    }

    /// Throws unless the copy in `directory`, which has been opened, has all that it had, and its original beside it.
    static func verify(in directory: String) throws {
        let values = try ownValues(at: "\(directory)/\(file)")
        try require(values == expected.get() && !values.isEmpty, "The conversion has changed the objects.")
        let originals = try DiskImage(of: directory).files.filter {
            $0.key.hasPrefix(file + ".original") && !$0.key.contains("-new")
        }
        try require(Set(originals.values) == [Array(bytes.get())], "The original is lost, or is not as it was.")
    }

    private static func ownValues(at path: String) throws -> [[Value]] {
        let session = try Session(database: Database.open(.file(path: path), creating: false, key: Encryption.key))
        let added = [Ledger.Entry.className(), Ledger.Head.className(), Ledger.Remark.className()]
        let columns = session.classes.filter { !added.contains($0.name) }.flatMap(\.columns)
        return withExtendedLifetime(session) { columns.flatMap { $0.table.rows.map($0.values(at:)) } }
    }
}
