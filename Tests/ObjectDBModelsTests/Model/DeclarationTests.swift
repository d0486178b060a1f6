import SwiftData
import TestSupport
import Testing

@Suite struct DeclarationTests {
    @Model final class Part {
        #Index<Part>(.binary([\.size]), .rtree([\.x, \.y]))
        @Attribute(hashModifier: "2") var size = 0
        var x = 0.0
        var y = 0.0
        @Attribute(.transformable(by: "NSSecureUnarchiveFromData")) var lines: [String]? = ["one"]
        @Relationship(hashModifier: "2") weak var whole: Part?
        init() {}
    }

    @Model class Vehicle {
        var wheels = 4
        init() {}
    }

    final class Truck: Vehicle {
        var payload = 0
    }

    @Test func theRarerSpellingsWork() throws {
        let (context, part) = (try ModelContext.fresh(Part.self), Part())
        part.setValue(forKey: \.size, to: 3)
        context.insert(part)
        let whole = Part()
        part.whole = whole
        try context.save()
        let copy = try context.sibling.all(Part.self)[0]
        #expect(copy.getValue(forKey: \.size) == 3 && copy.lines == ["one"] && copy.whole?.size == 0)
        let names = ["size", "x", "y", "lines", "whole"]
        #expect(Part.schemaMetadata.map(\.name) == names && Schema.entityName(for: Part.self) == "Part")
        let properties = try #require(context.container.schema.entity(for: Part.self)).properties
        #expect(properties.map(\.name) == names && properties.map(\.isRelationship) == names.map { $0 == "whole" })
    }

    @Test func aSubclassIsNeverStoredAsItsBase() throws {
        let context = try ModelContext.fresh(Vehicle.self)
        let attempts: [() throws -> Any] = [
            { try ModelContext.fresh(Truck.self) }, { try context.all(Truck.self) }, { try context.saved(Truck()) },
        ]
        #expect(attempts.map(failure).allSatisfy { $0.contains("'Truck' is a subclass of the model 'Vehicle'") })
    }

    @Test(arguments: ["5", "6"]) func aProgramWithDefaultMainActorIsolationRuns(languageMode: String) async throws {
        let directory = try TemporaryDirectory()
        // As on Apple's systems, only the older mode lets a macro store a constant.
        let constant = languageMode == "5" ? "let" : "var"
        let source = """
            import SwiftData
            @Model final class Lamp {
                #Unique<Lamp>([\\.serial])
                \(constant) serial: Int
                \(constant) made = Date()
                var shade = Shade.plain
                @Relationship(deleteRule: .cascade, inverse: \\Bulb.lamp) var bulbs: [Bulb] = []
                init(_ serial: Int) { self.serial = serial }
            }
            nonisolated enum Shade: String, Codable { case plain }
            @Model final class Bulb { weak var lamp: Lamp?; init() {} }
            @ModelActor actor Counter {
                func count() throws -> Int { try modelContext.fetchCount(FetchDescriptor<Bulb>()) }
            }
            let container = try ModelContainer(for: Lamp.self, configurations: .init(isStoredInMemoryOnly: true))
            let lamp = Lamp(7)
            lamp.bulbs.append(Bulb())
            container.mainContext.insert(lamp)
            try container.mainContext.save()
            let descriptor = FetchDescriptor<Lamp>(predicate: #Predicate { $0.serial == 7 }, sortBy: [.init(\\.made)])
            let copy = try ModelContext(container).fetch(descriptor)[0]
            print(copy.serial, copy.made == lamp.made, try await Counter(modelContainer: container).count())
            """
        try Data(source.utf8).write(to: directory.file("main.swift"))
        let build = try await Command.build(
            directory.file("program"), from: [directory.file("main.swift")],
            options: ["-swift-version", languageMode, "-default-isolation", "MainActor"])
        try #require(build.status == 0, "\(build.errors)")
        #expect(try await Command.run([directory.file("program").path]).output == "7 true 1\n")
    }
}
