import ObjectDB
import Testing

@Suite struct ErrorReasonTests {
    final class Seat: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(unique: true) var label: String?
        @Persisted(onDelete: .deny) var neighbour: Seat?
    }

    enum Text {
        final class Bin: Object { @Persisted var size = "large" }
    }

    enum Unique {
        final class Bin: Object { @Persisted(unique: true) var size: String }
    }

    enum Keyed {
        final class Bin: Object { @Persisted(primaryKey: true) var size: String }
    }

    enum Number {
        final class Bin: Object { @Persisted var size = 0 }
    }

    func failure<Result>(_ body: () throws -> Result) throws -> Realm.Error {
        try #require(throws: Realm.Error.self) { _ = try body() }
    }

    func twoEqualBins() throws -> Releases {
        let releases = try Releases()
        try releases.start(with: Text.Bin.self, [["large"], ["large"]])
        return releases
    }

    @Test(arguments: [DatabaseErrorReason.duplicateKey, .uniqueConstraint, .deniedDelete])
    func aBrokenRuleKeepsItsCodeAndGivesItsReason(reason: DatabaseErrorReason) throws {
        let realm = try makeRealm(Seat.self)
        let seat = try realm.write { realm.create(Seat.self, value: [1, "A", [2]]) }
        let error = try failure {
            try realm.write {
                switch reason {
                case .duplicateKey: realm.create(Seat.self, value: [1])
                case .uniqueConstraint: realm.create(Seat.self, value: [3, "A"])
                default: realm.delete(seat)
                }
            }
        }
        #expect(error.code == .fail)
        #expect(error.reason == reason)
    }

    @Test func aRefusedMigrationIsCaughtByItsOwnCode() throws {
        let releases = try twoEqualBins()
        do {
            _ = try releases.open(1, [Number.Bin.self])
            Issue.record("It opened")
        } catch Realm.Error.migrationRefused {}
        #expect(try failure { try releases.open(1, [Number.Bin.self]) }.reason == .refusedMigration)
    }

    @Test func aNewRuleThatTheDataBreaksIsARefusedMigration() throws {
        let releases = try twoEqualBins()
        let unique = try failure { try releases.open(0, [Unique.Bin.self]) }
        #expect(unique.code == .migrationRefused)
        #expect(unique.reason == .uniqueConstraint)
        let keyed = try failure { try releases.open(1, [Keyed.Bin.self]) }
        #expect(keyed.code == .migrationRefused)
        #expect(keyed.reason == .duplicateKey)
    }

    @Test func anOldFileThatIsOpenedReadOnlyIsARefusedMigration() throws {
        let releases = try twoEqualBins()
        var configuration = releases.configuration(1, [Text.Bin.self])
        configuration.readOnly = true
        #expect(try failure { try Realm(configuration: configuration) }.code == .migrationRefused)
    }

    @Test func aNewerFileFailsAsInRealm() throws {
        let releases = try Releases()
        _ = try releases.open(2, [Text.Bin.self])
        let error = try failure { try releases.open(1, [Text.Bin.self]) }
        #expect(error.code == .fail)
        #expect(error.reason == .newerSchemaVersion)
    }

    @Test func aDeadlockHasItsReasonInAWriteAndInOpening() throws {
        let releases = try Releases()
        let first = try releases.open(0, [Text.Bin.self])
        let second = try releases.open(0, [Seat.self])
        try first.write {
            let writing = try failure { try second.write {} }
            #expect(writing.code == .fail)
            #expect(writing.reason == .deadlock)
            let opening = try failure { try releases.open(0, [Zoo.Person.self]) }
            #expect(opening.code == .alreadyOpen)
            #expect(opening.reason == .deadlock)
        }
    }

    /// It stops compiling if the enum gains a case, as a program's own `switch` would.
    @Test func aSwitchOverTheCodesNeedsNoDefault() {
        switch Realm.Error.migrationRefused {
        case .incompatibleHistories: break
        case .fail, .fileAccess, .filePermissionDenied, .fileExists, .fileNotFound, .fileFormatUpgradeRequired,
            .incompatibleLockFile, .addressSpaceExhausted, .schemaMismatch, .alreadyOpen, .invalidInput,
            .outOfDiskSpace, .incompatibleSession, .unsupportedFileFormatVersion, .subscriptionFailed,
            .fileOperationFailed, .invalidDatabase:
            Issue.record("A refused migration shares its code with another cause")
        }
    }
}
