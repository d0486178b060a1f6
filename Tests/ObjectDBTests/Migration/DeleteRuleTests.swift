import ObjectDB
import Testing

@Suite struct MigrationDeleteRuleTests {
    final class Photo: Object {
        @Persisted var name: String
    }

    final class Note: EmbeddedObject {
        @Persisted(onDelete: .cascade) var photo: Photo?
    }

    enum Before {
        final class Page: Object {
            @Persisted var note: Note?
        }
    }

    final class Page: Object {
        @Persisted var notes: List<Note>
    }

    @Test func movingAnEmbeddedObjectSparesWhatItLinksTo() throws {
        let fixture = try Fixture(Before.Page.self)
        let old = try fixture.open()
        try old.write { old.create(Before.Page.self, value: ["note": ["photo": ["sea"]]]) }
        var configuration = Realm.Configuration(fileURL: fixture.url, schemaVersion: 1, objectTypes: [Page.self])
        configuration.migrationBlock = { migration, _ in
            migration.enumerateObjects(ofType: "Page") { old, new in new?["notes"] = [old?["note"]] }
        }
        let realm = try Realm(configuration: configuration)
        #expect(realm.objects(Page.self).first?.notes.first?.photo?.name == "sea" && realm.count(of: "Note") == 1)
    }
}
