import SwiftData
import TestSupport
import Testing

@Suite struct StageTests {
    enum Old: VersionedSchema {
        static var models: [any PersistentModel.Type] { [Owner.self] }

        @Model final class Owner {
            var weight: Float = 1.5
            var best: Pet? = Pet("best")
            @Relationship(inverse: \Pet.owner) var pets: [Pet] = [Pet("a"), Pet("b")]
            init() {}
        }

        @Model final class Pet {
            var name: String
            @Attribute(.externalStorage) var photo = Data([1])
            var owner: Owner?
            init(_ name: String) { self.name = name }
        }
    }

    enum Wider {
        @Model final class Owner {
            var weight = 0.0
            var best: [Pet] = []
            init() {}
        }

        @Model final class Pet {
            var name = ""
            init() {}
        }
    }

    enum Narrower {
        @Model final class Owner {
            var weight = 0
            var pets: Wider.Pet?
            init() {}
        }
    }

    enum New: VersionedSchema {
        static var models: [any PersistentModel.Type] { [Summary.self] }

        @Model final class Summary {
            var lines: [String]
            init(_ lines: [String]) { self.lines = lines }
        }
    }

    enum Plan: SchemaMigrationPlan {
        nonisolated(unsafe) static var kept: [Old.Owner] = []
        static var schemas: [any VersionedSchema.Type] { [Old.self, New.self] }
        static var stages: [MigrationStage] {
            [
                .custom(fromVersion: Old.self, toVersion: New.self) {
                    kept = try $0.all(Old.Owner.self)
                } didMigrate: { context in
                    context.insert(
                        New.Summary(kept[0].pets.map { "\($0.name) \($0.photo.count) \($0.owner?.weight ?? 0)" }))
                    // A stage's fetches see its unsaved changes too.
                    let count = try context.fetchCount(FetchDescriptor<New.Summary>())
                    #expect(count == 1)
                }
            ]
        }
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
        try open(Old.Owner.self).saved(Old.Owner())
    }

    private func open(_ type: any PersistentModel.Type, plan: (any SchemaMigrationPlan.Type)? = nil) throws
        -> ModelContext
    {
        ModelContext(try ModelContainer(for: type, migrationPlan: plan, configurations: .init(url: directory.file())))
    }

    @Test func aModelKeptFromBeforeTheStageIsWhole() throws {
        let summary = try open(New.Summary.self, plan: Plan.self).all(New.Summary.self)[0]
        #expect(summary.lines == ["a 1 1.5", "b 1 1.5"])
    }

    @Test func changesOfTypeThatLoseNothingAreMade() throws {
        let owner = try open(Wider.Owner.self).all(Wider.Owner.self)[0]
        #expect(owner.weight == 1.5 && owner.best.map(\.name) == ["best"])
    }

    @Test func changesThatWouldLoseSomethingAreListed() throws {
        let message = failure { try open(Narrower.Owner.self) }
        #expect(
            message.contains("from Float to Int, which cannot hold 1.5") && message.contains("an object has 2 of them"))
    }
}
