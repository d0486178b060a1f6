import SwiftData
import TestSupport
import Testing

@testable import trips

@Suite struct TripsTests {
    /// The app's plan with another first stage.
    protocol FaultyPlan: SchemaMigrationPlan {
        static func willMigrate(_ context: ModelContext) throws
    }

    enum Throwing: FaultyPlan {
        static func willMigrate(_ context: ModelContext) throws {
            try context.delete(model: TripsSchemaV1.Trip.self)
            try context.save()
            throw CancellationError()
        }
    }

    enum LeavingDuplicates: FaultyPlan {
        static func willMigrate(_ context: ModelContext) throws {
            try context.delete(model: TripsSchemaV1.BucketListItem.self)
        }
    }

    let directory: TemporaryDirectory
    let configuration: ModelConfiguration
    let start = Date(timeIntervalSince1970: 100)
    let end = Date(timeIntervalSince1970: 200)

    init() throws {
        directory = try TemporaryDirectory()
        configuration = ModelConfiguration(url: directory.file("trips.store"))
    }

    /// Writes as an app did before it had a plan.
    private func writeVersion1(names: [String]) throws -> PersistentIdentifier? {
        let context = ModelContext(try ModelContainer(for: TripsSchemaV1.Trip.self, configurations: configuration))
        return try names.map { name in
            let trip = TripsSchemaV1.Trip(name: name, destination: "d", startDate: start, endDate: end)
            (trip.bucketList, trip.livingAccommodation) = (
                [.init(title: "y"), .init(title: "x")], .init(address: "inn")
            )
            return try context.saved(trip).id
        }.first
    }

    @Test(arguments: [1, 2]) func anOldFileReachesVersion3(version: Int) throws {
        let id = try writeVersion1(names: ["a", "a", "b"])
        if version == 2 {
            _ = try ModelContainer(
                for: Schema(versionedSchema: TripsSchemaV2.self), migrationPlan: TripsMigrationPlan.self,
                configurations: configuration)
        }
        let trips = try ModelContext(.trips(in: directory.url)).all(Trip.self)
        #expect(trips.map(\.name) == ["a", "b"] && trips[0].id == id)
        #expect(trips.map { $0.bucketList.map(\.title) } == [["y", "x", "y", "x"], ["y", "x"]])
        #expect(
            trips.allSatisfy { $0.startDate == start && $0.endDate == end && $0.livingAccommodation?.address == "inn" })
    }

    @Test func aFailedStageLeavesTheFileAsItWas() throws {
        _ = try writeVersion1(names: ["a", "a"])
        let before = try Data(contentsOf: configuration.url)
        #expect(throws: CancellationError.self) {
            try ModelContainer(for: Trip.self, migrationPlan: Throwing.self, configurations: configuration)
        }
        for plan: (any SchemaMigrationPlan.Type)? in [LeavingDuplicates.self, nil] {
            let message = failure {
                try ModelContainer(for: Trip.self, migrationPlan: plan, configurations: configuration)
            }
            #expect(message.contains("'Trip.name' must be unique, but two objects would have \"a\""))
        }
        #expect(try Data(contentsOf: configuration.url) == before)
    }

    @Test func anOlderProgramRefusesANewerFile() throws {
        _ = try ModelContainer.trips(in: directory.url)
        #expect(throws: SwiftDataError.backwardMigration) {
            try ModelContainer(for: Schema(versionedSchema: TripsSchemaV1.self), configurations: configuration)
        }
    }

    @Test func theTourRuns() async throws {
        #expect(
            try await Command.run(product: "trips", []).output == """
                Migrated from version 1: trips 2, items 3, accommodations 2
                Upsert: Spring now goes to Kyoto; trips 2, items 3, accommodations 2
                With two reservations: ["Spring"]
                Deleted Spring: trips 1, items 1, accommodations 1
                Undo: trips 2, items 3, accommodations 2
                Redo: trips 1, items 1, accommodations 1
                In batches of 100: 1001 days away
                In the second store: ["Bergen"]

                """)
    }
}

extension TripsTests.FaultyPlan {
    static var schemas: [any VersionedSchema.Type] { TripsMigrationPlan.schemas }

    static var stages: [MigrationStage] {
        [
            .custom(
                fromVersion: TripsSchemaV1.self, toVersion: TripsSchemaV2.self, willMigrate: { try willMigrate($0) },
                didMigrate: nil)
        ]
    }
}
