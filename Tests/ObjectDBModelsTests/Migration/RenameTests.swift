import ObjectDBCore
import SwiftData
import TestSupport
import Testing

@Suite struct RenameTests {
    enum Start: VersionedSchema {
        static var models: [any PersistentModel.Type] { [Row.self] }
        @Model final class Row {
            var a = "1"
            var b = "2"
            init() {}
        }
    }
    enum Onto: VersionedSchema {
        static var models: [any PersistentModel.Type] { [Row.self] }
        @Model final class Row {
            @Attribute(originalName: "b") var a = ""
            init() {}
        }
    }
    enum Shifted {
        @Model final class Row {
            @Attribute(originalName: "a") var b = ""
            @Attribute(originalName: "b") var c = ""
            init() {}
        }
    }
    enum Swapped {
        @Model final class Row {
            @Attribute(originalName: "b") var a = ""
            @Attribute(originalName: "a") var b = ""
            init() {}
        }
    }
    enum Reused {
        @Model final class Row {
            @Attribute(originalName: "a") var old = ""
            var a = "new"
            init() {}
        }
    }
    enum Later {
        @Model final class Row {
            @Attribute(originalName: "a") var old = ""
            var extra = 0
            init() {}
        }
    }
    enum Retyped {
        @Model final class Row {
            @Attribute(originalName: "a") var text = ""
            var a = 9
            @Attribute(originalName: "b") var n = 0
            init() {}
        }
    }
    enum Plan: SchemaMigrationPlan {
        static var schemas: [any VersionedSchema.Type] { [Start.self, Onto.self] }
        static var stages: [SwiftData.MigrationStage] { [] }
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
        try ModelContext(ModelContainer(for: Start.Row.self, configurations: .init(url: directory.file()))).saved(
            Start.Row())
    }

    /// Opens the file twice, since a rename must happen once.
    private func row<T: PersistentModel>(_ type: T.Type, plan: (any SchemaMigrationPlan.Type)? = nil) throws -> T {
        let configuration = ModelConfiguration(url: directory.file())
        _ = try ModelContainer(for: type, migrationPlan: plan, configurations: configuration)
        return try ModelContext(ModelContainer(for: type, migrationPlan: plan, configurations: configuration)).all(
            type)[0]
    }

    /// Makes the file one that the first release could have written.
    private func forgetHistory() throws {
        let session = try Session(database: Database.open(.file(path: directory.file().path), creating: false))
        try session.write {
            try session.catalog.changeSchema { schema in
                for place in schema.tables[0].columns.indices { schema.tables[0].columns[place].history = nil }
            }
        }
    }

    @Test func ontoAnExistingName() throws {
        #expect(try row(Onto.Row.self).a == "2")
    }

    @Test func swapped() throws {
        let readOnly = ModelConfiguration(url: directory.file(), allowsSave: false)
        #expect(
            failure { try ModelContainer(for: Swapped.Row.self, configurations: readOnly) }.contains("yet to rename"))
        let row = try row(Swapped.Row.self)
        #expect([row.a, row.b] == ["2", "1"])
    }

    @Test(arguments: [true, false]) func shifted(hasHistory: Bool) throws {
        if !hasHistory { try forgetHistory() }
        let row = try row(Shifted.Row.self)
        #expect([row.b, row.c] == ["1", "2"])
    }

    @Test func reusedWithANewType() throws {
        let row = try row(Retyped.Row.self)
        #expect(row.text == "1" && row.a == 9 && row.n == 2)
    }

    @Test(arguments: [true, false]) func aNameThatStaysDeclaredIsNotTakenAgain(hasHistory: Bool) throws {
        _ = try row(Reused.Row.self)
        if !hasHistory { try forgetHistory() }
        let reused = try row(Reused.Row.self)
        #expect([reused.old, reused.a] == ["1", "new"])
        #expect(try row(Later.Row.self).old == "1")
    }

    @Test func aFileWithNoHistoryNeedsAPlanWhereItCouldMeanEither() throws {
        try forgetHistory()
        #expect(failure { try row(Onto.Row.self) }.contains("does not record which"))
        #expect(try row(Onto.Row.self, plan: Plan.self).a == "2")
    }
}
