import SwiftData
import TestSupport
import Testing

/// The two versions have the same properties, and only the second makes two of them inverses.
@Suite struct PairingTests {
    enum Apart: VersionedSchema {
        static let versionIdentifier = Schema.Version(0, 0, 0)
        static var models: [any PersistentModel.Type] { [Pet.self] }

        @Model final class Pet {
            var owner: Person?
            var vet: Person?
            init() {}
        }

        @Model final class Person {
            var pets: [Pet] = []
            init() {}
        }
    }

    enum Paired: VersionedSchema {
        static let versionIdentifier = Schema.Version(1, 0, 0)
        static var models: [any PersistentModel.Type] { [Pet.self] }

        @Model final class Pet {
            var owner: Person?
            var vet: Person?
            init() {}
        }

        @Model final class Person {
            @Relationship(inverse: \Pet.owner) var pets: [Pet] = []
            init() {}
        }
    }

    enum Plan: SchemaMigrationPlan {
        static var schemas: [any VersionedSchema.Type] { [Apart.self, Paired.self] }
        static var stages: [MigrationStage] { [] }
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
        let (context, person) = (try open(Apart.Pet.self), Apart.Person())
        person.pets = [Apart.Pet()]
        try context.saved(person)
        try context.saved(Apart.Pet()).owner = person
        try context.save()
    }

    private func open(
        _ type: any PersistentModel.Type, plan: (any SchemaMigrationPlan.Type)? = nil, allowsSave: Bool = true
    ) throws -> ModelContext {
        let configuration = ModelConfiguration(url: directory.file(), allowsSave: allowsSave)
        return ModelContext(try ModelContainer(for: type, migrationPlan: plan, configurations: configuration))
    }

    @Test(arguments: [true, false]) func eachSideGainsTheOthersLinks(hasPlan: Bool) throws {
        #expect(failure { try open(Paired.Pet.self, allowsSave: false) }.contains("yet to fill the inverse"))
        _ = try open(Paired.Pet.self, plan: hasPlan ? Plan.self : nil)
        let pets = try open(Paired.Pet.self, allowsSave: false).all(Paired.Pet.self)
        #expect(pets.count == 2 && pets.allSatisfy { $0.owner?.pets == pets })
    }

    @Test func sidesThatContradictEachOtherAreRefused() throws {
        let context = try open(Apart.Pet.self)
        try context.all(Apart.Pet.self)[0].owner = Apart.Person()
        try context.save()
        #expect(failure { try open(Paired.Pet.self) }.contains("cannot become the inverse"))
        #expect(try open(Apart.Pet.self).all(Apart.Person.self).map(\.pets.count) == [1, 0])
    }
}
