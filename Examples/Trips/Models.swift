import SwiftData

typealias Trip = TripsSchemaV3.Trip
typealias BucketListItem = TripsSchemaV3.BucketListItem
typealias LivingAccommodation = TripsSchemaV3.LivingAccommodation

/// The current release, in which the dates have Swift names.
enum TripsSchemaV3: VersionedSchema {
    static let versionIdentifier: Schema.Version = Schema.Version(3, 0, 0)
    static var models: [any PersistentModel.Type] { [Trip.self, BucketListItem.self, LivingAccommodation.self] }

    @Model final class Trip {
        @Attribute(.unique) var name: String
        var destination: String
        @Attribute(originalName: "start_date") var startDate: Date
        @Attribute(originalName: "end_date") var endDate: Date
        @Relationship(deleteRule: .cascade, inverse: \BucketListItem.trip) var bucketList: [BucketListItem] = []
        @Relationship(deleteRule: .cascade) var livingAccommodation: LivingAccommodation?
        @Transient var viewCount: Int = 0

        init(name: String, destination: String, startDate: Date, endDate: Date) {
            self.name = name
            self.destination = destination
            self.startDate = startDate
            self.endDate = endDate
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

/// People and their addresses are kept in a store of their own.
@Model final class Person {
    var name: String
    @Relationship(deleteRule: .cascade) var address: Address?

    init(name: String, address: Address? = nil) {
        self.name = name
        self.address = address
    }
}

@Model final class Address {
    var street: String
    var city: String

    init(street: String, city: String) {
        self.street = street
        self.city = city
    }
}
