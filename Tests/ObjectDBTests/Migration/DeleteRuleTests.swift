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

    final class Album: Object {
        @Persisted(onDelete: .cascade) var cover: Photo?
    }

    @Test func aClassThatTheProgramLacksKeepsItsRules() throws {
        let releases = try Releases()
        try releases.start(with: Album.self, [[["sea"]]])
        let realm = try releases.open(1, [Photo.self])
        #expect(realm.objects(Photo.self).count == 1)
        try realm.write { realm.delete(realm.dynamicObjects("Album")) }
        #expect(realm.objects(Photo.self).isEmpty)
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
