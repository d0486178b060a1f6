import RealmSwift
import TestSupport
import Testing

// This target is built in Swift 5 mode. Its models are the only top-level ones of all the tests.

class Entry: Object {}

class Note: Entry {
    @Persisted var text = ""
    @Persisted var attachment: Attachments.File?
}

class OptedOut: Object {
    @Persisted var number = 0

    override class func shouldIncludeInDefaultSchema() -> Bool { false }
}

enum Attachments {
    class File: EmbeddedObject {
        @Persisted var name = ""
    }

    class Unlinked: Object {
        @Persisted var name = ""
    }
}

private class Hidden: Object {
    @Persisted var name = ""
}

@Suite struct DiscoveryTests {
    /// In a process of its own, since it sets the default configuration.
    @Test func aBareRealmFindsTopLevelModelsAndWhatTheyLinkTo() async throws {
        await #expect(processExitsWith: .success) {
            Realm.Configuration.defaultConfiguration.inMemoryIdentifier = "default"
            let realm = try Realm(queue: nil)
            try Realm(queue: nil).write { try Realm().add(Note()) }
            #expect(realm.schema.objectSchema.map(\.className) == ["File", "Note"])
            #expect(realm.objects(Note.self).count == 1 && Hidden.className() == "Hidden")
        }
    }
}
