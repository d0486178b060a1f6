import SwiftData
import Testing

/// A store's migration goes on from the version that wrote it.
@Suite(.needsSQLite) struct VersionTests {
    enum V1: VersionedSchema {
        static let versionIdentifier = Schema.Version(1, 0, 0)
        static var models: [any PersistentModel.Type] { [Note.self] }

        @Model final class Note {
            var text: String = ""
            var stars: Int?
            init() {}
        }
    }

    enum V2: VersionedSchema {
        static let versionIdentifier = Schema.Version(2, 0, 0)
        static var models: [any PersistentModel.Type] { [Note.self] }

        @Model final class Note {
            @Attribute(originalName: "text") var body: String = ""
            init() {}
        }
    }

    /// It differs from the one before only in its data.
    enum V3: VersionedSchema {
        static let versionIdentifier = Schema.Version(3, 0, 0)
        static var models: [any PersistentModel.Type] { [Note.self] }

        @Model final class Note {
            @Attribute(originalName: "text") var body: String = ""
            init() {}
        }
    }

    enum Plan: SchemaMigrationPlan {
        static var schemas: [any VersionedSchema.Type] { [V1.self, V2.self, V3.self] }
        static var stages: [MigrationStage] {
            [
                .custom(
                    fromVersion: V1.self, toVersion: V2.self,
                    willMigrate: { for note in try $0.all(V1.Note.self) { note.text += " \(note.stars ?? 0) stars" } },
                    didMigrate: nil),
                .custom(
                    fromVersion: V2.self, toVersion: V3.self, willMigrate: nil,
                    didMigrate: { for note in try $0.all(V3.Note.self) { note.body += "!" } }),
            ]
        }
    }

    enum Grown {
        struct Look: Codable, Equatable {
            var shade: String
            var font: String?
            var size: Int = 0
        }

        enum Stage: Codable, Equatable { case draft, sent, read }

        @Model final class Note {
            @Attribute(originalName: "text") var title: String = ""
            var text: String = "new"
            var stars: Int = 3
            var id: UUID = UUID()
            var look: Look? = Look(shade: "none", font: "serif", size: 12)
            var stage: Stage?
            var folder: Folder?
            init() {}
        }

        @Model final class Folder {
            var notes: [Note] = []
            init() {}
        }
    }

    enum Demanding {
        @Model final class Note {
            var body: String = ""
            var author: String
            init(author: String) { self.author = author }
        }
    }

    private func notes(_ columns: [String: String], version: String, recordsModel: Bool) throws -> MadeStore {
        let model: [Recorded] = columns.keys.map {
            .attribute($0, $0 == "stars" ? 300 : 700, formerly: $0 == "body" ? "text" : nil)
        }
        let definitions = columns.keys.map { "Z\($0.uppercased()) \($0 == "stars" ? "INTEGER" : "VARCHAR")" }
        return try MadeStore(
            entities: ["Note"], tables: ["ZNOTE": definitions.joined(separator: ", ")],
            rows: ["ZNOTE VALUES (1, 1, 1, \(columns.values.joined(separator: ", ")))"],
            model: recordsModel ? [.entity("Note", model)] : nil, version: version)
    }

    @Test(
        arguments: [
            (["text": "'a'", "stars": "4"], "1.0.0", "a 4 stars!"),
            (["text": "'a'", "stars": "4"], "any text", "a 4 stars!"),
            (["text": "'a'"], "1.0.0", "a 0 stars!"),
            (["body": "'a'"], "2.0.0", "a!"),
            (["body": "'a'"], "3.0.0", "a"),
        ], [false, true])
    func onlyTheStagesAfterItsVersionRun(
        _ sample: (columns: [String: String], version: String, body: String), recordsModel: Bool
    ) throws {
        let store = try notes(sample.columns, version: sample.version, recordsModel: recordsModel)
        for _ in 0..<2 {
            #expect(try store.open(V3.Note.self, plan: Plan.self).all(V3.Note.self).map(\.body) == [sample.body])
        }
    }

    @Test(arguments: [false, true]) func aStoreOfNoVersionOfThePlanIsLeftAlone(recordsModel: Bool) throws {
        let other = try notes(["body": "'a'", "mood": "'b'"], version: "2.0.0", recordsModel: recordsModel)
        #expect(try other.expectRefusal("ZMOOD") { try other.open(V3.Note.self, plan: Plan.self) } == .unknownSchema)
        let later = try notes(["body": "'a'"], version: "3.1.0", recordsModel: recordsModel)
        #expect(
            try later.expectRefusal("3.1.0") { try later.open(V3.Note.self, plan: Plan.self) } == .backwardMigration)
    }

    @Test func aStoreThatCouldBeOfEitherSideOfACustomStageIsLeftAlone() throws {
        let store = try notes(["body": "'a'"], version: "1.0.0", recordsModel: true)
        #expect(
            try store.expectRefusal("version 2 or 3") { try store.open(V3.Note.self, plan: Plan.self) }
                == .unknownSchema)
    }

    /// Its properties are those of the first version, with other rules.
    enum Strict: VersionedSchema, SchemaMigrationPlan {
        static let versionIdentifier = Schema.Version(2, 0, 0)
        static var models: [any PersistentModel.Type] { [Note.self] }
        static var schemas: [any VersionedSchema.Type] { [V1.self, Strict.self] }
        static var stages: [MigrationStage] {
            [
                .custom(
                    fromVersion: V1.self, toVersion: Strict.self,
                    willMigrate: { try $0.all(V1.Note.self)[0].stars = 0 }, didMigrate: nil)
            ]
        }

        @Model final class Note {
            @Attribute(.unique) var text: String?
            var stars: Int?
            init() {}
        }
    }

    @Test(
        arguments: [
            ("SELECT 1", nil, 0), ("SELECT 1", false, 0), ("SELECT 1", true, 4),
            ("UPDATE ZNOTE SET ZTEXT = NULL; CREATE UNIQUE INDEX Z_Note_UNIQUE_text ON ZNOTE (ZTEXT)", nil, 4),
            ("CREATE UNIQUE INDEX Z_Note_UNIQUE_text ON ZNOTE (ZTEXT)", nil, 4),
        ] as [(String, Bool?, Int)])
    func rulesTellVersionsApartThatNoStampDoes(change: String, recordsStrictModel: Bool?, stars: Int) throws {
        let model = recordsStrictModel.map { isStrict -> [Recorded] in
            [
                .entity(
                    "Note", unique: isStrict ? [["text"]] : [],
                    [.attribute("text", 700, isOptional: isStrict), .attribute("stars", 300, isOptional: true)])
            ]
        }
        let store = try MadeStore(
            entities: ["Note"], tables: ["ZNOTE": "ZTEXT VARCHAR, ZSTARS INTEGER"],
            rows: ["ZNOTE VALUES (1, 1, 1, 'a', 4)"], model: model)
        try store.run(change.components(separatedBy: ";"))
        #expect(try store.open(Strict.Note.self, plan: Strict.self).all(Strict.Note.self).map(\.stars) == [stars])
    }

    @Test func coreDatasIdentifierIsNoVersion() throws {
        let store = try MadeStore(
            entities: ["Note"], tables: ["ZNOTE": "ZTEXT VARCHAR, ZSTARS INTEGER"],
            rows: ["ZNOTE VALUES (1, 1, 1, 'a', 4)"],
            model: [.entity("Note", className: "NoteMO", [.attribute("text", 700), .attribute("stars", 300)])],
            version: "7.1.0")
        #expect(try store.open(V3.Note.self, plan: Plan.self).all(V3.Note.self).map(\.body) == ["a 4 stars!"])
    }

    @Test func aStoreThatIsOnlyReadIsNotMigrated() throws {
        let store = try notes(["text": "'a'", "stars": "4"], version: "1.0.0", recordsModel: true)
        try store.expectRefusal("migrated from version 1", "allowsSave") {
            try ModelContainer(
                for: V3.Note.self, migrationPlan: Plan.self,
                configurations: ModelConfiguration(url: store.url, allowsSave: false))
        }
    }

    @Test(arguments: [false, true]) func withNoPlanRenamesAndAdditionsAreMade(recordsModel: Bool) throws {
        let model: [Recorded] = [
            .attribute("text", 700), .attribute("stars", 100, isOptional: true),
            .composite("look", .attribute("shade", 700)),
            .composite("stage", .attribute("draft", 700), .attribute("sent", 700)),
        ]
        let store = try MadeStore(
            entities: ["Note"],
            tables: ["ZNOTE": "ZTEXT VARCHAR, ZSTARS INTEGER, ZSHADE VARCHAR, ZDRAFT VARCHAR, ZSENT VARCHAR"],
            rows: ["ZNOTE VALUES (1, 1, 1, 'a', NULL, 'red', NULL, 'sent'), (2, 1, 1, 'b', 5, NULL, NULL, NULL)"],
            model: recordsModel ? [.entity("Note", model)] : nil)
        for _ in 0..<2 {
            let notes = try store.open(Grown.Note.self).all(Grown.Note.self)
            #expect(
                notes.map(\.title) == ["a", "b"] && notes.map(\.text) == ["new", "new"] && notes.map(\.stars) == [3, 5])
            #expect(
                notes.map(\.look) == [Grown.Look(shade: "red", size: 12), nil] && notes.map(\.stage) == [.sent, nil])
            #expect(notes[0].id != notes[1].id && notes[0].folder == nil)
        }
    }

    @Test(arguments: [["body": "'a'"], ["body": "'a'", "author": "NULL"]])
    func aRequiredValueIsNotMadeUp(columns: [String: String]) throws {
        let store = try notes(columns, version: "1.0.0", recordsModel: true)
        try store.expectRefusal("'Note.author'", "no default") { try store.open(Demanding.Note.self) }
    }
}
