import ObjectDB

/// A database whose whole contents follow from its last commit and its schema version, so that half a commit shows.
struct Ledger {
    final class Entry: Object {
        @Persisted(primaryKey: true) var number: Int
        @Persisted var text: String
    }

    final class Head: Object {
        @Persisted var last: Int
        @Persisted var entries: List<Entry>
    }

    /// The class that schema version 2 adds.
    final class Remark: Object {
        @Persisted(indexed: true) var text: String
    }

    private static let keptEntries: Int = 40

    let realm: Realm

    /// Opens the file, and makes it or migrates it if need be.
    init(path: String, schemaVersion: UInt64 = 1, seed: String? = nil, readOnly: Bool = false) throws {
        var configuration = Realm.Configuration(
            fileURL: URL(filePath: path), encryptionKey: Encryption.keyData, readOnly: readOnly,
            schemaVersion: schemaVersion,
            objectTypes: [Entry.self, Head.self] + (schemaVersion > 1 ? [Remark.self] : []))
        configuration.seedFilePath = seed.map { URL(filePath: $0) }
        configuration.migrationBlock = { migration, _ in
            migration.enumerateObjects(ofType: Entry.className()) { old, new in
                new?["text"] = Self.text(of: old?["number"] as? Int ?? 0, schemaVersion: schemaVersion)
            }
        }
        realm = try Realm(configuration: configuration)
    }

    init(realm: Realm) {
        self.realm = realm
    }

    var last: Int { realm.objects(Head.self).first?.last ?? 0 }

    var schemaVersion: UInt64 { realm.configuration.schemaVersion }

    /// Commits the next entry, and returns its number.
    @discardableResult
    func advance() throws -> Int {
        try realm.write { addEntry() }
    }

    /// Adds the next entry to the open write, and returns its number.
    func addEntry() -> Int {
        let head = realm.objects(Head.self).first ?? realm.create(Head.self)
        let number = head.last + 1
        let text = Self.text(of: number, schemaVersion: schemaVersion)
        head.entries.append(realm.create(Entry.self, value: [number, text]))
        if let old = realm.object(ofType: Entry.self, forPrimaryKey: number - Self.keptEntries) { realm.delete(old) }
        head.last = number
        return number
    }

    /// Throws unless the version that is being read is one that a commit made.
    func verify() throws {
        let numbers = Array((0...last).dropFirst().suffix(Self.keptEntries))
        let entries = Array(realm.objects(Entry.self))
        let listed = realm.objects(Head.self).first.map { Array($0.entries) } ?? []
        let isWhole =
            listed == entries && entries.map(\.number) == numbers
            && entries.map(\.text) == numbers.map { Self.text(of: $0, schemaVersion: schemaVersion) }
        try require(isWhole, "Commit \(last) is not whole.")
    }

    /// From a few bytes to a few pages.
    private static func text(of number: Int, schemaVersion: UInt64) -> String {
        String(repeating: "\(number * Int(schemaVersion)) ", count: 1 << (number % 11))
    }
}
