import ObjectDB
import TestSupport
import Testing

@Suite struct DamagedFileTests {
    final class Payment: Object {
        @Persisted(primaryKey: true) var number: Int
        @Persisted var text: String
        @Persisted var amount: Int
        @Persisted var lines: List<String>
    }

    /// Changes that the engine cannot make without reading the damaged values.
    enum Change: CaseIterable {
        case setting, updating, deleting, deletingAll, nested
    }

    private let fixture: Fixture

    init() throws {
        fixture = try Fixture(Payment.self)
        let realm = try fixture.open()
        try realm.write {
            for number in 0..<900 { realm.create(Payment.self, value: [number, "pay \(number) euros", number]) }
            realm.objects(Payment.self)[800].lines.append(objectsIn: (0..<500).map { "line \($0)." })
        }
    }

    private func openDamaged(at text: String = "pay 7 euros") throws -> Realm {
        try flipBit(in: fixture.url, at: text)
        return try fixture.open()
    }

    @Test func aWholeFileIsVerified() throws {
        try fixture.open().verifyIntegrity()
    }

    @Test func verifyingThrowsWithTheFileAndTheRemedy() throws {
        let realm = try openDamaged()
        expectError(.invalidDatabase, mentioning: fixture.url.path, "objectdb recover") { try realm.verifyIntegrity() }
        #expect(#expect(throws: Realm.Error.self, performing: realm.verifyIntegrity)?.reason == .damaged)
    }

    @Test func verifyingFindsDamageToWhatHasBeenRead() throws {
        let realm = try fixture.open()
        #expect(realm.objects(Payment.self)[7].text == "pay 7 euros")
        expectError(.invalidDatabase, try openDamaged().verifyIntegrity)
    }

    @Test func soundValuesCanStillBeRead() throws {
        let payments = try openDamaged().objects(Payment.self)
        #expect(payments[7].amount == 7)
        #expect(payments[700].text == "pay 700 euros")
    }

    @Test(arguments: Change.allCases) func aWriteThatMeetsDamageThrowsAndLeavesItToBeFound(change: Change) throws {
        let realm = try openDamaged()
        let payments = Array(realm.objects(Payment.self))
        expectError(.invalidDatabase, mentioning: fixture.url.path) {
            try realm.write {
                payments[700].amount = -1
                switch change {
                case .setting: for payment in payments { payment.text = "edited" }
                case .updating: realm.add(Payment(value: [8, "edited"]), update: .all)
                case .deleting: realm.delete(payments[8])
                case .deletingAll: realm.deleteAll()
                case .nested: try? realm.write { payments[8].text = "edited" }
                }
                realm.create(Payment.self, value: [900, "later"])
            }
        }
        #expect(payments[700].amount == 700)
        #expect(realm.objects(Payment.self).count == 900)
        expectError(.invalidDatabase, realm.verifyIntegrity)
    }

    @Test func aWriteToADamagedListThrows() throws {
        let realm = try openDamaged(at: "line 250.")
        let lines = realm.objects(Payment.self)[800].lines
        expectError(.invalidDatabase) { try realm.write { lines.insert("new", at: 250) } }
        #expect(lines.count == 500)
    }

    @Test func aWriteElsewhereSucceedsAndLeavesTheDamageToBeFound() throws {
        let realm = try openDamaged()
        try realm.write { realm.objects(Payment.self)[700].amount = -1 }
        expectError(.invalidDatabase, realm.verifyIntegrity)
    }

    @Test func aMigrationThrowsBeforeItsBlockReadsDamage() throws {
        try flipBit(in: fixture.url, at: "pay 7 euros")
        var configuration = fixture.configuration
        configuration.schemaVersion = 1
        configuration.migrationBlock = { migration, _ in
            migration.enumerateObjects(ofType: Payment.className()) { old, new in new?["text"] = old?["text"] }
        }
        expectError(.invalidDatabase) { try Realm(configuration: configuration) }
    }

    @Test func aGetterTrapsWithTheFileAndTheRemedy() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let test = try DamagedFileTests()
            _ = try test.openDamaged().objects(Payment.self)[8].text
        }
        #expect(trapMessage(result).contains("test.realm' is damaged"))
        #expect(trapMessage(result).contains("Restore it from a backup"))
    }

    @Test func aGetterTrapsInAWriteThatHasMetDamage() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let test = try DamagedFileTests()
            let realm = try test.openDamaged()
            let payments = realm.objects(Payment.self)
            try? realm.write { while let first = payments.first { realm.delete(first) } }
        }
        #expect(trapMessage(result).contains("test.realm' is damaged"))
    }

    @Test func aHiddenChunkDoesNotReadAsEmpty() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let test = try DamagedFileTests()
            var bytes = try Data(contentsOf: test.fixture.url)
            // A node ends its header with the key's length. The key is an id and a chunk's number.
            for id in UInt8(16)...24 {
                for key in bytes.ranges(of: [10, 0, 0, 0, 0, id, 0, 0, 0, 0, 0, 1]) { bytes[key.upperBound - 2] = 1 }
            }
            try bytes.write(to: test.fixture.url)
            _ = try test.fixture.open().objects(Payment.self).where { $0.amount == 700 }.count
        }
        #expect(trapMessage(result).contains("test.realm' is damaged"))
    }
}
