import SwiftData
import TestSupport
import Testing

@Suite struct LightweightTests {
    /// As in 2023, these schemas have no version identifiers.
    enum First: VersionedSchema {
        static var models: [any PersistentModel.Type] { [Pet.self] }

        @Model final class Pet {
            var label = "rex"
            var age: Int?
            var dropped = 1
            var owner: Owner?
            init() {}
        }

        @Model final class Owner {
            init() {}
        }
    }

    enum Second: VersionedSchema {
        static var models: [any PersistentModel.Type] { [Pet.self] }

        @Model final class Pet {
            @Attribute(originalName: "label") var name = ""
            var age = 3
            @Attribute(.unique) var chip = UUID()
            var owner: Owner?
            init() {}
        }

        @Model final class Owner {
            var pets: [Pet] = []
            init() {}
        }
    }

    enum Third: VersionedSchema {
        static var models: [any PersistentModel.Type] { Second.models }
    }

    enum Retyped {
        @Model final class Pet {
            var label = 0
            var genre: Library.Genre
            init() { genre = .novel }
        }
    }

    enum Plan: SchemaMigrationPlan {
        static var schemas: [any VersionedSchema.Type] { [First.self, Second.self, Third.self] }
        static var stages: [MigrationStage] {
            [
                .custom(fromVersion: Second.self, toVersion: Third.self, willMigrate: nil) { context in
                    for pet in try context.all(Second.Pet.self) { pet.age += 1 }
                }
            ]
        }
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
        let (context, owner) = (try open(First.Pet.self), First.Owner())
        for _ in 0..<2 { try context.saved(First.Pet()).owner = owner }
        try context.save()
    }

    private func open(_ type: any PersistentModel.Type, plan: (any SchemaMigrationPlan.Type)? = nil) throws
        -> ModelContext
    {
        ModelContext(try ModelContainer(for: type, migrationPlan: plan, configurations: .init(url: directory.file())))
    }

    @Test func lightweightChangesNeedNoPlan() throws {
        let pets = try open(Second.Pet.self).all(Second.Pet.self)
        #expect(pets.map(\.name) == ["rex", "rex"] && pets.map(\.age) == [3, 3])
        #expect(pets[0].chip != pets[1].chip && pets[0].owner?.pets == pets)
    }

    @Test func otherChangesAreListed() throws {
        let message = failure { try open(Retyped.Pet.self) }
        #expect(
            message.contains("'Pet.label' has changed from String to Int")
                && message.contains("'Pet.genre' is required"))
        #expect(try open(First.Pet.self).all(First.Pet.self).map(\.label) == ["rex", "rex"])
    }

    @Test(arguments: [true, false]) func aStageBetweenLikeStructuresRunsOnce(startsAtSecond: Bool) throws {
        if startsAtSecond { _ = try open(Second.Pet.self) }
        for _ in 0..<2 {
            #expect(try open(Second.Pet.self, plan: Plan.self).all(Second.Pet.self).map(\.age) == [4, 4])
        }
    }
}
