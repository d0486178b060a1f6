import SwiftData

// swift-format-ignore: AlwaysUseLowerCamelCase
/// The first release.
enum TripsSchemaV1: VersionedSchema {
    static let versionIdentifier: Schema.Version = Schema.Version(1, 0, 0)
    static var models: [any PersistentModel.Type] { [Trip.self, BucketListItem.self, LivingAccommodation.self] }

    @Model final class Trip {
        var name: String
        var destination: String
        var start_date: Date
        var end_date: Date
        @Relationship(deleteRule: .cascade, inverse: \BucketListItem.trip) var bucketList: [BucketListItem] = []
        @Relationship(deleteRule: .cascade) var livingAccommodation: LivingAccommodation?
        @Transient var viewCount: Int = 0

        init(name: String, destination: String, startDate: Date, endDate: Date) {
            self.name = name
            self.destination = destination
            start_date = startDate
            end_date = endDate
        }
    }

    @Model final class BucketListItem {
        var title: String
        var hasReservation: Bool
        var trip: Trip?

        init(title: String, hasReservation: Bool = false) {
            self.title = title
            self.hasReservation = hasReservation
        }
    }

    @Model final class LivingAccommodation {
        var address: String
        var trip: Trip?

        init(address: String) {
            self.address = address
        }
    }
}

// swift-format-ignore: AlwaysUseLowerCamelCase
/// Names became unique.
enum TripsSchemaV2: VersionedSchema {
    static let versionIdentifier: Schema.Version = Schema.Version(2, 0, 0)
    static var models: [any PersistentModel.Type] { [Trip.self, BucketListItem.self, LivingAccommodation.self] }

    @Model final class Trip {
        @Attribute(.unique) var name: String
        var destination: String
        var start_date: Date
        var end_date: Date
        @Relationship(deleteRule: .cascade, inverse: \BucketListItem.trip) var bucketList: [BucketListItem] = []
        @Relationship(deleteRule: .cascade) var livingAccommodation: LivingAccommodation?
        @Transient var viewCount: Int = 0

        init(name: String, destination: String, startDate: Date, endDate: Date) {
            self.name = name
            self.destination = destination
            start_date = startDate
            end_date = endDate
        }
    }

    @Model final class BucketListItem {
        var title: String
        var hasReservation: Bool
        var trip: Trip?

        init(title: String, hasReservation: Bool = false) {
            self.title = title
            self.hasReservation = hasReservation
        }
    }

    @Model final class LivingAccommodation {
        var address: String
        var trip: Trip?

        init(address: String) {
            self.address = address
        }
    }
}
