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
        }

        enum Stage: Codable, Equatable { case draft, sent, read }

        @Model final class Note {
            @Attribute(originalName: "text") var title: String = ""
            var text: String = "new"
            var stars: Int = 3
            var id: UUID = UUID()
            var look: Look?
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
            (["text": "'a'"], "1.0.0", "a 0 stars!"), (["body": "'a'"], "1.0.0", "a!"),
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
            #expect(notes.map(\.look) == [Grown.Look(shade: "red"), nil] && notes.map(\.stage) == [.sent, nil])
            #expect(notes[0].id != notes[1].id && notes[0].folder == nil)
        }
    }

    @Test(arguments: [["body": "'a'"], ["body": "'a'", "author": "NULL"]])
    func aRequiredValueIsNotMadeUp(columns: [String: String]) throws {
        let store = try notes(columns, version: "1.0.0", recordsModel: true)
        try store.expectRefusal("'Note.author'", "no default") { try store.open(Demanding.Note.self) }
    }
}
