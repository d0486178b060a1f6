import SwiftData
import TestSupport
import Testing

private enum Apart {
    @Model final class Car {
        var title: String
        var seats: Int
        var garage: Garage?

        init(_ title: String, seats: Int) {
            self.title = title
            self.seats = seats
        }
    }

    @Model final class Garage {
        var cars: [Car] = []

        init() {}
    }
}

private enum Together {
    @Model class Machine {
        @Attribute(originalName: "title") var name: String
        var garage: Garage?

        init(_ name: String) {
            self.name = name
        }
    }

    @Model final class Car: Machine {
        @Attribute(originalName: "seats") var places: Int = 0

        init() {
            super.init("")
        }
    }

    @Model final class Garage {
        var cars: [Machine] = []

        init() {}
    }
}

@Suite struct InheritanceMigrationTests {
    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    @discardableResult
    private func tool(_ arguments: String...) async throws -> String {
        let command = try await Command.run(product: "objectdb", arguments)
        #expect(command.status == 0, "\(command.errors)")
        return command.output
    }

    private func filledStore() throws -> URL {
        let context = try Travel.open(at: directory.file())
        Travel.fill(context)
        try context.all(Travel.Business.self)[0].receipts = [Travel.Receipt(3)]
        try context.save()
        return directory.file()
    }

    @Test func aModelThatGainsASuperclassKeepsItsObjectsLinksAndIdentifiers() async throws {
        var identifiers: [PersistentIdentifier] = []
        do {
            let garage = Apart.Garage()
            garage.cars = [Apart.Car("a", seats: 2), Apart.Car("b", seats: 5)]
            try Travel.open([Apart.Garage.self], at: directory.file()).saved(garage)
            identifiers = garage.cars.map(\.persistentModelID)
        }
        let context = try Travel.open([Together.Car.self], at: directory.file())
        let garage = try context.all(Together.Garage.self)[0]
        #expect(garage.cars.map { "\($0.name) \(($0 as? Together.Car)?.places ?? 0)" } == ["a 2", "b 5"])
        #expect(garage.cars.map(\.persistentModelID) == identifiers)
        #expect(garage.cars[0].garage === garage)
        try await tool("check", directory.file().path)
    }

    @Test func aSubclassThatTheProgramLacksStaysWhole() async throws {
        let url = try filledStore()
        do {
            let context = try Travel.open([Travel.Journey.self], at: url)
            let all = try context.all(Travel.Journey.self)
            #expect(Set(all.classNames) == ["Journey"])
            for journey in all { journey.days = 3 }
            try context.delete(model: Travel.Journey.self, includeSubclasses: false)
            try context.save()
        }
        let context = try Travel.open(at: url)
        #expect(try context.all(Travel.Journey.self).classNames == ["Business", "Conference", "Holiday"])
        #expect(
            try context.all(Travel.Business.self).map { [$0.days, $0.code, $0.receipts.count] } == [
                [3, 2, 1], [3, 7, 0],
            ])
        try await tool("check", url.path)
    }

    @Test func theToolDumpsAndRestoresAHierarchy() async throws {
        let (dump, restored) = (directory.file("dump"), directory.file("restored"))
        try await Data(tool("export", filledStore().path).utf8).write(to: dump)
        try await tool("import", restored.path, dump.path)
        #expect(try await Data(tool("export", restored.path).utf8) == Data(contentsOf: dump))
        #expect(try await tool("schema", restored.path).contains("Conference: Business\n  talks"))
        let context = try Travel.open(at: restored)
        #expect(try context.all(Travel.Journey.self).classNames == ["Journey", "Business", "Conference", "Holiday"])
        #expect(try context.all(Travel.Business.self).map(\.receipts.count) == [1, 0])
    }

    @Test(arguments: ["json", "csv"]) func whatTheToolPrintsOfABaseClassLoadsAgain(format: String) async throws {
        let (source, data, copy) = (try filledStore(), directory.file("data"), directory.file("copy"))
        #expect(try await tool("query", source.path, "Business", "name > 'a'", "--count") == "2\n")
        let printed = try await tool("query", source.path, "Journey", "NOT Business.code == 2", "--format", format)
        try Data(printed.utf8).write(to: data)
        let context = try Travel.open(at: copy)
        try await tool("import", copy.path, data.path, "--class", "Journey")
        #expect(try context.all(Travel.Journey.self).classNames == ["Journey", "Conference", "Holiday"])
        #expect(try context.all(Travel.Holiday.self).map(\.code) == ["x"])
    }

    @Test(arguments: [
        (#"{"name": "e", "days": 1, "Holiday.code": "x"}"#, "'Journey' has no such property"),
        (#"{"$class": "Client", "name": "e", "days": 1}"#, "is not 'Journey' or a subclass"),
        (#"{"$class": "Holiday", "name": "e", "days": 1}"#, "'Holiday.code' is not optional"),
        (#"{"$class": "Holiday", "name": "b", "Holiday.code": "x"}"#, "is of class 'Business', not 'Holiday'"),
    ])
    func aRecordThatDoesNotSuitItsClassIsRefused(record: String, fault: String) async throws {
        let (store, data) = (try filledStore(), directory.file("data"))
        try Data(record.utf8).write(to: data)
        let arguments = ["import", store.path, data.path, "--class", "Journey", "--update"]
        let command = try await Command.run(product: "objectdb", arguments)
        #expect(command.errors.contains(fault), "\(command.errors)")
    }
}
