import SwiftData
import TestSupport

/// A model with a hierarchy and every kind of relationship, and random stores of it.
struct Zoo {
    @Model class Animal {
        var number: Int = 0
        var pen: Pen?
        @Relationship(inverse: \Keeper.animals) var keepers: [Keeper] = []
        init() {}
    }

    @Model final class Bird: Animal {
        var sound: String?
        override init() { super.init() }
    }

    @Model final class Cat: Animal {
        var sound: String?
        override init() { super.init() }
    }

    @Model final class Keeper {
        var number: Int = 0
        var animals: [Animal] = []
        @Relationship(inverse: \Pen.keeper) var pen: Pen?
        var mentors: [Keeper] = []
        @Relationship(inverse: \Keeper.mentors) var pupils: [Keeper] = []
        @Relationship(deleteRule: .cascade) var tools: [Tool] = []
        init() {}
    }

    @Model final class Pen {
        var number: Int = 0
        @Relationship(inverse: \Animal.pen) var animals: [Animal] = []
        var keeper: Keeper?
        init() {}
    }

    @Model final class Tool {
        var number: Int = 0
        var favorite: Animal?
        init() {}
    }

    static var schema: Schema { Schema([Animal.self, Bird.self, Cat.self, Keeper.self, Pen.self, Tool.self]) }

    static var model: [Recorded] {
        let number = Recorded.attribute("number", 300)
        let animal = Recorded.entity(
            "Animal",
            [
                number, .link("pen", to: "Pen", inverse: "animals"),
                .link("keepers", to: "Keeper", many: true, inverse: "animals"),
            ])
        return [
            animal, .entity("Bird", under: animal, [.attribute("sound", 700, isOptional: true)]),
            .entity("Cat", under: animal, [.attribute("sound", 700, isOptional: true)]),
            .entity(
                "Keeper",
                [
                    number, .link("animals", to: "Animal", many: true, inverse: "keepers"),
                    .link("pen", to: "Pen", inverse: "keeper"),
                    .link("mentors", to: "Keeper", many: true, inverse: "pupils"),
                    .link("pupils", to: "Keeper", many: true, inverse: "mentors"),
                    .link("tools", to: "Tool", many: true, rule: 2),
                ]),
            .entity(
                "Pen",
                [
                    number, .link("animals", to: "Animal", many: true, inverse: "pen"),
                    .link("keeper", to: "Keeper", inverse: "pen"),
                ]),
            .entity("Tool", [number, .link("favorite", to: "Animal")]),
        ]
    }

    let store: MadeStore
    /// What the program must find, such as the numbers of the targets under "Pen 3 animals". A number is also a key.
    private(set) var expected: [String: [Int]] = [:]

    init(seed: UInt64, recordsModel: Bool) throws {
        var random = SeededRandom(seed: seed)
        let keys = (0..<4).map { _ in Array((1...40).shuffled(using: &random).prefix(12)).sorted() }
        let (animals, keepers, pens, tools) = (keys[0], keys[1], keys[2], keys[3])
        var rows: [String] = []
        var links: [String: [(order: Int, target: Int)]] = [:]
        func link(_ name: String, _ target: Int?, order: Int? = nil) {
            if let target { links[name, default: []].append((order ?? target, target)) }
        }
        func sql(_ key: Int?) -> String { key.map(String.init) ?? "NULL" }
        let orders = (1...400).shuffled(using: &random).map { $0 * 1024 }
        // Siblings get their numbered columns in either order.
        let soundColumns = ["ZSOUND", "ZSOUND1"].shuffled(using: &random)
        let kinds = Dictionary(uniqueKeysWithValues: animals.map { ($0, 1 + random.int(below: 3)) })
        for animal in animals {
            let (kind, pen) = (kinds[animal] ?? 1, random.oneIn(4) ? nil : random.pick(Array(pens.prefix(3))))
            rows.append(
                "ZANIMAL (Z_PK, Z_ENT, ZNUMBER, ZPEN, Z_FOK_PEN, \(soundColumns[kind % 2])) VALUES (\(animal), \(kind), "
                    + "\(animal), \(sql(pen)), \(orders[animal]), \(kind == 1 ? "NULL" : "'\(animal * kind)'"))")
            link("Animal \(animal) kind", kind)
            link("Animal \(animal) sound", kind == 1 ? nil : animal * kind)
            link("Animal \(animal) pen", pen)
            if let pen { link("Pen \(pen) animals", animal, order: orders[animal]) }
        }
        for (keeper, pen) in zip(keepers, pens.shuffled(using: &random)) {
            let isPaired = !random.oneIn(3)
            rows.append("ZKEEPER VALUES (\(keeper), 4, 1, \(keeper), \(sql(isPaired ? pen : nil)))")
            rows.append("ZPEN VALUES (\(pen), 5, 1, \(pen), \(sql(isPaired ? keeper : nil)))")
            link("Keeper \(keeper) pen", isPaired ? pen : nil)
            link("Pen \(pen) keeper", isPaired ? keeper : nil)
            for animal in animals where random.oneIn(4) {
                rows.append("Z_1KEEPERS VALUES (\(animal), \(keeper), \(orders[animal + keeper]))")
                link("Keeper \(keeper) animals", animal, order: orders[animal + keeper])
                link("Animal \(animal) keepers", keeper)
            }
            for mentor in keepers where random.oneIn(5) {
                rows.append("Z_4PUPILS VALUES (\(mentor), \(keeper))")
                link("Keeper \(keeper) mentors", mentor)
                link("Keeper \(mentor) pupils", keeper)
            }
        }
        for tool in tools {
            let (owner, favorite) = (
                random.oneIn(4) ? nil : random.pick(keepers), random.oneIn(4) ? nil : random.pick(animals)
            )
            rows.append(
                "ZTOOL VALUES (\(tool), 6, 1, \(tool), \(sql(owner)), \(sql(favorite)), \(sql(favorite.flatMap { kinds[$0] })))"
            )
            if let owner { link("Keeper \(owner) tools", tool) }
            link("Tool \(tool) favorite", favorite)
        }
        expected = links.mapValues { $0.sorted { $0.order < $1.order }.map(\.target) }
        store = try MadeStore(
            entities: ["Animal", "Bird:Animal", "Cat:Animal", "Keeper", "Pen", "Tool"],
            tables: [
                "ZANIMAL": "ZNUMBER INTEGER, ZPEN INTEGER, Z_FOK_PEN INTEGER, ZSOUND VARCHAR, ZSOUND1 VARCHAR",
                "ZKEEPER": "ZNUMBER INTEGER, ZPEN INTEGER", "ZPEN": "ZNUMBER INTEGER, ZKEEPER INTEGER",
                "ZTOOL": "ZNUMBER INTEGER, Z4TOOLS INTEGER, ZFAVORITE INTEGER, Z1_FAVORITE INTEGER",
                "Z_1KEEPERS": "Z_1ANIMALS INTEGER, Z_4KEEPERS1 INTEGER, Z_FOK_1ANIMALS INTEGER",
                "Z_4PUPILS": "Z_4MENTORS INTEGER, Z_4PUPILS INTEGER",
            ], rows: rows.shuffled(using: &random), model: recordsModel ? Self.model : nil)
    }

    static func open(_ url: URL) throws -> ModelContext {
        ModelContext(try ModelContainer(for: schema, configurations: ModelConfiguration(url: url)))
    }

    /// What a program finds, in the form of `expected`.
    static func contents(of context: ModelContext) throws -> [String: [Int]] {
        var found: [String: [Int?]] = [:]
        for animal in try context.all(Animal.self) {
            let name = "Animal \(animal.number) "
            found[name + "kind"] = [animal is Bird ? 2 : animal is Cat ? 3 : 1]
            found[name + "sound"] = [Int((animal as? Bird)?.sound ?? (animal as? Cat)?.sound ?? "")]
            (found[name + "pen"], found[name + "keepers"]) = ([animal.pen?.number], animal.keepers.map(\.number))
        }
        for keeper in try context.all(Keeper.self) {
            let name = "Keeper \(keeper.number) "
            (found[name + "pen"], found[name + "animals"]) = ([keeper.pen?.number], keeper.animals.map(\.number))
            (found[name + "mentors"], found[name + "pupils"]) = (
                keeper.mentors.map(\.number), keeper.pupils.map(\.number)
            )
            found[name + "tools"] = keeper.tools.map(\.number)
        }
        for pen in try context.all(Pen.self) {
            found["Pen \(pen.number) keeper"] = [pen.keeper?.number]
            found["Pen \(pen.number) animals"] = pen.animals.map(\.number)
        }
        for tool in try context.all(Tool.self) { found["Tool \(tool.number) favorite"] = [tool.favorite?.number] }
        return found.mapValues { $0.compactMap(\.self) }.filter { !$1.isEmpty }
    }
}
