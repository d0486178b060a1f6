import ObjectDB
import ObjectDBCore
import TestSupport
import Testing

#if Encryption
    struct EncryptionTests {
        final class Confidant: Object {
            @Persisted(primaryKey: true) var alias: String
            @Persisted var biography: String
            @Persisted var whereabouts: List<String>
            @Persisted var handler: Confidant?
        }

        private static let key = Data(0..<64)
        private static let otherKey = Data(1..<65)
        private let directory: TemporaryDirectory

        init() throws {
            directory = try TemporaryDirectory()
        }

        private func configuration(_ name: String = "file", key: Data? = key) -> Realm.Configuration {
            Realm.Configuration(fileURL: directory.file(name), encryptionKey: key, objectTypes: [Confidant.self])
        }

        private func fill(_ realm: Realm, _ numbers: Range<Int> = 0..<700) throws {
            try realm.write {
                for number in numbers {
                    let biography = String(repeating: "secret \(number) ", count: number % 30)
                    let added = realm.create(Confidant.self, value: ["secret \(number * 7919 % 1000)", biography])
                    added.whereabouts.append(objectsIn: (0..<(number == 5 ? 300 : 1)).map { "secret place \($0)" })
                    added.handler = realm.objects(Confidant.self).first
                }
            }
        }

        private func contents(of realm: Realm) -> [String] {
            realm.objects(Confidant.self).sorted(by: \.alias).map {
                "\($0.alias) \($0.biography) \(Array($0.whereabouts)) \($0.handler?.alias ?? "")"
            }
        }

        private func readableWords(in name: String) throws -> [String] {
            let bytes = try Data(contentsOf: directory.file(name))
            return ["secret", "Confidant", "biography"].filter { bytes.range(of: Data($0.utf8)) != nil }
        }

        @Test func nothingIsReadableAfterWritesAMigrationAndACompaction() throws {
            try fill(Realm(configuration: configuration()))
            try fill(Realm(configuration: configuration()), 700..<702)
            var later = configuration()
            later.schemaVersion = 1
            later.migrationBlock = { migration, _ in
                migration.enumerateObjects(ofType: Confidant.className()) { old, new in
                    new?["biography"] = old?["alias"]
                }
            }
            #expect(try Realm(configuration: later).objects(Confidant.self).allSatisfy { $0.biography == $0.alias })
            #expect(try readableWords(in: "file") == [])
            let size = fileSize(directory.file("file").path)
            later.shouldCompactOnLaunch = { _, _ in true }
            #expect(try Realm(configuration: later).object(ofType: Confidant.self, forPrimaryKey: "secret 919") != nil)
            #expect(fileSize(directory.file("file").path) < size)
            #expect(try readableWords(in: "file") == [])
            #expect(try schemaVersionAtURL(directory.file("file"), encryptionKey: Self.key) == 1)
        }

        @Test(arguments: [(key, otherKey), (key, nil), (nil, key)] as [(Data?, Data?)], [false, true])
        func aWrongKeyThrowsAndChangesNothing(keys: (right: Data?, wrong: Data?), isOpen: Bool) throws {
            var realm: Realm? = try Realm(configuration: configuration(key: keys.right))
            try fill(realm!, 0..<3)
            if !isOpen { realm = nil }
            let before = try Data(contentsOf: directory.file("file"))
            var wrong = configuration(key: keys.wrong)
            wrong.deleteRealmIfMigrationNeeded = true
            wrong.shouldCompactOnLaunch = { _, _ in true }
            let error = #expect(throws: Realm.Error.self) { try Realm(configuration: wrong) }
            #expect(error?.code == .invalidDatabase)
            #expect(error?.reason == .wrongEncryptionKey)
            #expect(try Data(contentsOf: directory.file("file")) == before)
            withExtendedLifetime(realm) {}
        }

        @Test func copiesEncryptChangeTheKeyAndDecrypt() throws {
            var realm = try Realm(configuration: configuration("0", key: nil))
            try fill(realm)
            let expected = contents(of: realm)
            for (step, key) in [("1", Self.key), ("2", Self.otherKey), ("3", nil)] {
                try realm.writeCopy(toFile: directory.file(step), encryptionKey: key)
                #expect(try readableWords(in: step).count == (key == nil ? 3 : 0))
                realm = try Realm(configuration: configuration(step, key: key))
                #expect(contents(of: realm) == expected)
                let database = try Database.open(
                    .file(path: directory.file(step).path), creating: false, key: key.map(EncryptionKey.init))
                #expect(try Checker.faults(in: Session(database: database)) == [])
            }
        }

        @Test func aSeedMustHaveTheSameKey() throws {
            try fill(Realm(configuration: configuration("seed")), 0..<3)
            var seeded = configuration(key: Self.otherKey)
            seeded.seedFilePath = directory.file("seed")
            expectError(.invalidDatabase, mentioning: "key", "/seed'") { try Realm(configuration: seeded) }
            #expect(!Realm.fileExists(for: seeded))
            seeded.encryptionKey = Self.key
            #expect(try Realm(configuration: seeded).objects(Confidant.self).count == 3)
        }

        @Test func aRealmInMemoryTakesNoKey() {
            expectError(.invalidInput, mentioning: "encryptionKey") {
                try Realm(
                    configuration: .init(
                        inMemoryIdentifier: "keyed", encryptionKey: Self.key, objectTypes: [Confidant.self]))
            }
        }

        @Test func aConfigurationDoesNotPrintItsKey() {
            var text = String(reflecting: configuration(key: Data(repeating: 173, count: 64)))
            dump(configuration(key: Data(repeating: 173, count: 64)), to: &text)
            #expect(!text.contains(" 173\n") && !text.lowercased().contains("adadad"))
        }
    }
#endif
