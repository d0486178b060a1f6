import ObjectDB
import Testing

@Suite struct ConfigurationTests {
    final class Note: Object {
        @Persisted var text: String
    }

    final class Other: Object {
        @Persisted var number: Int
    }

    @Test func aFileAndMemoryExcludeEachOther() {
        var configuration = Realm.Configuration(inMemoryIdentifier: "x")
        #expect(configuration.fileURL == nil)
        configuration.fileURL = URL(filePath: "/a")
        #expect(
            configuration.inMemoryIdentifier == nil
                && Realm.Configuration().fileURL?.lastPathComponent == "default.realm")
    }

    @Test func memoryIsSharedByNameWhileItIsOpen() throws {
        let configuration = Realm.Configuration(inMemoryIdentifier: UUID().uuidString, objectTypes: [Note.self])
        do {
            let realm = try Realm(configuration: configuration)
            try realm.write { realm.add(Note()) }
            #expect(try !Realm(configuration: configuration).isEmpty && makeRealm(Note.self).isEmpty)
            withExtendedLifetime(realm) {}
        }
        #expect(try Realm(configuration: configuration).isEmpty)
    }

    @Test func readOnlyNeverCreatesOrChangesTheFile() throws {
        let fixture = try Fixture(Note.self)
        let reading = Realm.Configuration(fileURL: fixture.url, readOnly: true, objectTypes: [Note.self, Other.self])
        expectError(.fileNotFound, mentioning: fixture.url.path) { try Realm(configuration: reading) }
        expectError(.invalidDatabase) { try schemaVersionAtURL(fixture.url) }
        #expect(try fixture.directory.contents().isEmpty)

        try fixture.open().write { try fixture.open().add(Note(value: ["a"])) }
        let bytes = try Data(contentsOf: fixture.url)
        let realm = try Realm(configuration: reading)
        #expect(realm.objects(Note.self).first?.text == "a" && realm.objects(Other.self).isEmpty)
        #expect(try Data(contentsOf: fixture.url) == bytes)
    }

    @Test func whatCannotBeHonouredThrows() throws {
        let fixture = try Fixture(Note.self)
        var configuration = fixture.configuration
        configuration.encryptionKey = Data(count: 32)
        expectError(.invalidInput, mentioning: "encryptionKey") { try Realm(configuration: configuration) }
        configuration.encryptionKey = nil
        configuration.fileURL = URL(string: "https://example.invalid/a.realm")
        expectError(.invalidInput) { try Realm(configuration: configuration) }
        #expect(try fixture.directory.contents().isEmpty)
    }

    @Test func errorsAreCaughtByCode() throws {
        let url = URL(filePath: "/no/such/directory/a.realm")
        do {
            _ = try Realm(configuration: Realm.Configuration(fileURL: url, objectTypes: [Note.self]))
            Issue.record("It opened")
        } catch Realm.Error.fileNotFound {}
        let error = #expect(throws: Realm.Error.self) { try Realm(fileURL: url) }
        #expect(error?.fileURL == url && error?.localizedDescription.contains(url.path) == true)
        #expect((error as NSError?)?.code == 5)
    }

    @Test func aLaterOpenTakesOnTheOpenSchemaUnlessItAsksForMore() throws {
        let fixture = try Fixture()
        let realm = try Realm(
            configuration: Realm.Configuration(fileURL: fixture.url, schemaVersion: 3, objectTypes: [Note.self]))
        #expect(try Realm(fileURL: fixture.url) == realm)
        let wider = try Realm(
            configuration: Realm.Configuration(
                fileURL: fixture.url, schemaVersion: 3, objectTypes: [Note.self, Other.self]))
        try wider.write { wider.add(Other()) }
        try realm.write { realm.add(Note()) }
        #expect(wider.refresh() && wider.count(of: "Note") == 1 && realm.count(of: "Other") == 1)
    }
}
