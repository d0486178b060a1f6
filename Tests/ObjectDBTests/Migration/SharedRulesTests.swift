import ObjectDB
import ObjectDBCore
import TestSupport
import Testing

/// Programs whose models have different rules, on one file at one schema version.
@Suite struct SharedRulesTests {
    enum Strict {
        final class Member: Object {
            @Persisted(unique: true) var email: String
            @Persisted(onDelete: .cascade) var guest: Member?
        }
    }

    enum Lax {
        final class Member: Object {
            @Persisted var email: String
            @Persisted var guest: Member?
        }
    }

    enum Denying {
        final class Member: Object {
            @Persisted var email: String
            @Persisted(onDelete: .deny) var guest: Member?
        }
    }

    static func open(_ type: Object.Type, at url: URL) throws -> Realm {
        try Realm(configuration: Realm.Configuration(fileURL: url, objectTypes: [type]))
    }

    private func expectRules(in realm: Realm, at location: SourceLocation = #_sourceLocation) throws {
        #expect(throws: Realm.Error.self, sourceLocation: location) {
            try realm.write { for _ in 0..<2 { realm.create(Strict.Member.self, value: ["twin"]) } }
        }
        let host = try realm.write { realm.create(Strict.Member.self, value: ["host", ["guest"]]) }
        try realm.write { realm.delete(host) }
        #expect(realm.isEmpty, sourceLocation: location)
    }

    /// Does to the file what an opener of the first release would.
    private func dropRules(at url: URL, then body: (Table) throws -> Void = { _ in }) throws {
        let session = try Session(database: Database.open(.file(path: url.path), creating: false))
        try session.write {
            try session.catalog.changeSchema { schema in
                schema.tables[0].indexes = []
                schema.tables[0].columns[1].onDelete = .nullify
            }
            try body(session.classes[0])
        }
    }

    @Test func anOpenerInAnotherProcessLeavesTheRules() async throws {
        let fixture = try Fixture(Strict.Member.self)
        let realm = try await Realm.open(configuration: fixture.configuration)
        await #expect(processExitsWith: .success) { [url = fixture.url as URL] in
            let lax = try SharedRulesTests.open(Lax.Member.self, at: url)
            #expect(throws: Realm.Error.self) {
                try lax.write { for _ in 0..<2 { lax.create(Lax.Member.self, value: ["twin"]) } }
            }
        }
        try expectRules(in: realm)
    }

    @Test func anOpenerInThisProcessLeavesTheRules() throws {
        let fixture = try Fixture(Strict.Member.self)
        let realm = try fixture.open()
        let version = realm.freeze()
        _ = try Self.open(Lax.Member.self, at: fixture.url)
        realm.refresh()
        #expect(realm.freeze() == version)
        try expectRules(in: realm)
    }

    @Test func anOpenerAddsItsRulesUnderARunningProgram() throws {
        let fixture = try Fixture(Lax.Member.self)
        let lax = try fixture.open()
        try expectRules(in: Self.open(Strict.Member.self, at: fixture.url))
        try lax.write { _ = lax.create(Lax.Member.self, value: ["one"]) }
    }

    @Test func anOpenerThatIsAloneDropsRules() throws {
        let fixture = try Fixture(Strict.Member.self)
        _ = try fixture.open()
        let lax = try Self.open(Lax.Member.self, at: fixture.url)
        try lax.write { for _ in 0..<2 { lax.create(Lax.Member.self, value: ["twin"]) } }
        #expect(lax.objects(Lax.Member.self).count == 2)
    }

    @Test func rulesThatContradictEachOtherThrowUntilTheOpenerIsAlone() throws {
        let fixture = try Fixture(Strict.Member.self)
        do {
            let realm = try fixture.open()
            expectError(.schemaMismatch, mentioning: "Member.guest", "deny", "cascade") {
                try Self.open(Denying.Member.self, at: fixture.url)
            }
            try expectRules(in: realm)
        }
        _ = try Self.open(Denying.Member.self, at: fixture.url)
    }

    @Test func aWritePutsBackRulesThatWereDropped() throws {
        let fixture = try Fixture(Strict.Member.self)
        let realm = try fixture.open()
        try dropRules(at: fixture.url)
        try expectRules(in: realm)
    }

    @Test func aWriteThrowsIfADroppedRuleHasBeenBroken() throws {
        let fixture = try Fixture(Strict.Member.self)
        let realm = try fixture.open()
        try dropRules(at: fixture.url) { table in
            for _ in 0..<2 { _ = try table.insert([.string("twin"), .null]) }
        }
        let error = #expect(throws: Realm.Error.self) { try realm.write {} }
        #expect(error?.description.contains("Another program removed rules") == true)
        #expect(error?.description.contains("twin") == true)
    }
}
