import ObjectDB
import Testing

/// Version 1 added `like`, 2 removed it, 3 brought it back as true, 4 renamed it and 5 added a description.
private enum History {
    final class Memo: EmbeddedObject {
        @Persisted var content: String
    }

    final class Item: Object {
        @Persisted var title: String
    }

    class Base: Object {
        @Persisted var id: ObjectId
        @Persisted var name: String
        @Persisted var memo: Memo?
        @Persisted var detail: List<Item>
    }

    enum Plain {
        final class Folder: Base {}
    }

    enum Liked {
        final class Folder: Base {
            @Persisted var like: Bool
        }
    }

    enum Favorite {
        final class Folder: Base {
            @Persisted var favorite: Bool
        }
    }

    final class Folder: Base {
        @Persisted var favorite: Bool
        @Persisted var nameDescription: String
    }

    static let types: [Object.Type] = [
        Plain.Folder.self, Liked.Folder.self, Plain.Folder.self, Liked.Folder.self, Favorite.Folder.self, Folder.self,
    ]

    /// What the release of `version` does to a file of the version before.
    static func change(to version: UInt64, _ migration: Migration) {
        switch version {
        case 3: migration.enumerateObjects(ofType: "Folder") { _, new in new?["like"] = true }
        case 4: migration.renameProperty(onType: "Folder", from: "like", to: "favorite")
        case 5:
            migration.enumerateObjects(ofType: "Folder") { old, new in
                new?["nameDescription"] = "About \(old?["name"] ?? "")"
            }
        default: break
        }
    }
}

struct FoldersHistoryTests {
    enum Route: CaseIterable {
        case oneBlock, steps, eachRelease
    }

    @Test(arguments: 0...4 as ClosedRange<UInt64>, Route.allCases)
    func everyRouteGivesTheSameData(from start: UInt64, by route: Route) throws {
        let releases = try Releases()
        let id = ObjectId.generate()
        let type = History.types[Int(start)]
        try releases.write(start, [type]) { realm in
            realm.create(
                type, value: ["id": id, "name": "Work", "memo": ["Call"], "detail": [["a"], ["b"]]] as [String: Any])
            realm.create(type, value: ["name": "Home", "like": true, "favorite": true] as [String: Any])
        }

        var configuration = releases.configuration(5, [History.Folder.self])
        switch route {
        case .oneBlock:
            configuration.migrationBlock = { migration, stored in
                for version in stored + 1...5 { History.change(to: version, migration) }
            }
        case .steps:
            configuration.migrationSteps = (1...5).map { version in
                MigrationStep(version: version, objectTypes: [History.types[Int(version)]]) { migration, _ in
                    History.change(to: version, migration)
                }
            }
        case .eachRelease:
            for version in start + 1...5 {
                _ = try releases.open(version, [History.types[Int(version)]]) { History.change(to: version, $0) }
            }
        }

        let realm = try Realm(configuration: configuration)
        let folders = Array(realm.objects(History.Folder.self))
        #expect(folders.map(\.favorite) == [start < 3, true])
        #expect(folders.map(\.nameDescription) == ["About Work", "About Home"])
        #expect(folders.map(\.memo?.content) == ["Call", nil])
        #expect(folders[0].id == id)
        #expect(Array(folders[0].detail.map(\.title)) == ["a", "b"])
        #expect(realm.schema["Folder"]?["like"] == nil)
        #expect(try schemaVersionAtURL(releases.url) == 5)
    }
}
