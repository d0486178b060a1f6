import SwiftData

enum TripsMigrationPlan: SchemaMigrationPlan {
    static var schemas: [any VersionedSchema.Type] { [TripsSchemaV1.self, TripsSchemaV2.self, TripsSchemaV3.self] }

    static var stages: [MigrationStage] {
        [
            .custom(
                fromVersion: TripsSchemaV1.self, toVersion: TripsSchemaV2.self, willMigrate: removeDuplicates,
                didMigrate: nil),
            .lightweight(fromVersion: TripsSchemaV2.self, toVersion: TripsSchemaV3.self),
        ]
    }

    /// Keeps the earliest trip of each name, and gives it the bucket lists of the others.
    private static func removeDuplicates(in context: ModelContext) throws {
        var kept: [String: TripsSchemaV1.Trip] = [:]
        for trip in try context.fetch(FetchDescriptor<TripsSchemaV1.Trip>(sortBy: [SortDescriptor(\.start_date)])) {
            guard let first = kept[trip.name] else {
                kept[trip.name] = trip
                continue
            }
            first.bucketList += trip.bucketList
            if first.livingAccommodation == nil { first.livingAccommodation = trip.livingAccommodation }
            context.delete(trip)
        }
        try context.save()
    }
}

extension ModelContainer {
    /// The app's two stores, in `directory`.
    static func trips(in directory: URL) throws -> ModelContainer {
        let trips = ModelConfiguration(schema: Schema([Trip.self]), url: directory.appending(path: "trips.store"))
        let people = ModelConfiguration(schema: Schema([Person.self]), url: directory.appending(path: "people.store"))
        return try ModelContainer(
            for: Trip.self, Person.self, migrationPlan: TripsMigrationPlan.self, configurations: trips, people)
    }
}
