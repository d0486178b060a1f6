import SwiftData

/// Shows the SwiftData API on stores in a temporary directory, which it removes afterwards.
@main
@MainActor
struct Tour {
    private static let departure: Date = Date(timeIntervalSince1970: 1_900_000_000)

    private let context: ModelContext

    static func main() throws {
        let directory = FileManager.default.temporaryDirectory.appending(path: "trips-\(UUID())")
        try FileManager.default.createDirectory(at: directory, withIntermediateDirectories: true)
        defer { try? FileManager.default.removeItem(at: directory) }
        try writeFirstRelease(to: directory.appending(path: "trips.store"))

        let tour = Tour(context: try ModelContainer.trips(in: directory).mainContext)
        print("Migrated from version 1: \(try tour.census())")
        try tour.upsert()
        try tour.countReservations()
        try tour.undoAndRedo()
        try tour.enumerate()
        try tour.addPerson()
    }

    private static func writeFirstRelease(to url: URL) throws {
        let schema = Schema(versionedSchema: TripsSchemaV1.self)
        let context = ModelContext(try ModelContainer(for: schema, configurations: ModelConfiguration(url: url)))
        for (name, title) in [("Spring", "Temples"), ("Spring", "Tea house"), ("Winter", "Skiing")] {
            let trip: TripsSchemaV1.Trip = .init(
                name: name, destination: "Japan", startDate: departure, endDate: departure + 86400)
            trip.bucketList = [.init(title: title, hasReservation: true)]
            trip.livingAccommodation = .init(address: "\(name) Inn")
            context.insert(trip)
        }
        try context.save()
    }

    private func upsert() throws {
        context.insert(
            Trip(name: "Spring", destination: "Kyoto", startDate: Self.departure, endDate: Self.departure + 86400))
        try context.save()
        print("Upsert: Spring now goes to \(try trip(named: "Spring")?.destination ?? "nowhere"); \(try census())")
    }

    private func countReservations() throws {
        let busy: Predicate<Trip> = #Predicate { $0.bucketList.filter { $0.hasReservation }.count >= 2 }
        print("With two reservations: \(try context.fetch(FetchDescriptor(predicate: busy)).map(\.name))")
    }

    private func undoAndRedo() throws {
        context.undoManager = UndoManager()
        defer { context.undoManager = nil }
        try trip(named: "Spring").map(context.delete)
        try context.save()
        print("Deleted Spring: \(try census())")
        context.undoManager?.undo()
        try context.save()
        print("Undo: \(try census())")
        context.undoManager?.redo()
        try context.save()
        print("Redo: \(try census())")
    }

    private func enumerate() throws {
        for day in 0..<1000 {
            let date = Self.departure + Double(day) * 86400
            context.insert(Trip(name: "Day \(day)", destination: "Coast", startDate: date, endDate: date + 86400))
        }
        try context.save()
        var seconds: TimeInterval = 0
        try context.enumerate(FetchDescriptor<Trip>(), batchSize: 100) {
            seconds += $0.endDate.timeIntervalSince($0.startDate)
        }
        print("In batches of 100: \(Int(seconds / 86400)) days away")
    }

    private func addPerson() throws {
        context.insert(Person(name: "Traveller", address: Address(street: "1 Harbour Road", city: "Bergen")))
        try context.save()
        print("In the second store: \(try context.fetch(FetchDescriptor<Person>()).compactMap(\.address?.city))")
    }

    private func trip(named name: String) throws -> Trip? {
        try context.fetch(FetchDescriptor<Trip>(predicate: #Predicate { $0.name == name })).first
    }

    private func census() throws -> String {
        let trips = try context.fetchCount(FetchDescriptor<Trip>())
        let items = try context.fetchCount(FetchDescriptor<BucketListItem>())
        let accommodations = try context.fetchCount(FetchDescriptor<LivingAccommodation>())
        return "trips \(trips), items \(items), accommodations \(accommodations)"
    }
}
