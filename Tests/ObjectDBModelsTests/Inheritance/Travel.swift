import SwiftData

/// A hierarchy three deep, in which two siblings have properties of one name.
enum Travel {
    @Model class Journey {
        @Attribute(.unique) var name: String
        var days: Int = 1
        var traveler: Traveler?

        init(_ name: String, days: Int = 1) {
            self.name = name
            self.days = days
        }
    }

    @Model class Business: Journey {
        #Index<Business>([\.days, \.code])

        var code: Int
        var note: String?
        var client: Client?
        @Relationship(deleteRule: .cascade) var receipts: [Receipt] = []

        init(_ name: String, code: Int, client: Client? = nil) {
            self.code = code
            self.client = client
            super.init(name)
        }
    }

    @Model final class Conference: Business {
        var talks: [String] = ["keynote"]

        init(_ name: String) {
            super.init(name, code: 7)
            talks.append(name)
        }
    }

    @Model final class Holiday: Journey {
        var code: String

        init(_ name: String, code: String) {
            self.code = code
            super.init(name, days: 14)
        }
    }

    @Model final class Traveler {
        @Relationship(deleteRule: .cascade, inverse: \Journey.traveler) var journeys: [Journey] = []
        var next: Journey?

        init() {}
    }

    @Model final class Client {
        var visits: [Business] = []

        init() {}
    }

    @Model final class Receipt {
        var amount: Int

        init(_ amount: Int) {
            self.amount = amount
        }
    }

    static let types: [any PersistentModel.Type] = [Conference.self, Holiday.self]

    static func open(_ types: [any PersistentModel.Type] = types, at url: URL? = nil) throws -> ModelContext {
        let configuration = ModelConfiguration(url: url, isStoredInMemoryOnly: url == nil)
        return ModelContext(try ModelContainer(for: types, configurations: configuration))
    }

    /// Inserts a journey, a business trip, a conference and a holiday, called a to d.
    static func fill(_ context: ModelContext) {
        for journey in [Journey("a"), Business("b", code: 2), Conference("c"), Holiday("d", code: "x")] {
            context.insert(journey)
        }
    }
}

extension Sequence where Element: PersistentModel {
    /// The Swift class of each object.
    var classNames: [String] { map { "\(type(of: $0))" } }
}
