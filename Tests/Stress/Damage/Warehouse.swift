import ObjectDB

/// A database with every kind of stored structure, and with old copies of its pages among the free ones.
struct Warehouse {
    enum Use: String, CaseIterable {
        case read
        /// Reads after `verifyIntegrity()`, and so must not trap.
        case verify
        /// Reads after a write.
        case write
    }

    final class Item: Object {
        @Persisted(primaryKey: true) var number: Int
        @Persisted(indexed: true) var name: String
        @Persisted var stock: Int
        @Persisted var price: Double
        @Persisted var kind: String
        @Persisted(indexed: true) var serial: String
        @Persisted var note: String?
        @Persisted var label: Label?
        @Persisted var spare: Item?
        @Persisted(originProperty: "items") var shelves: LinkingObjects<Shelf>
    }

    final class Label: EmbeddedObject {
        @Persisted var text: String
    }

    final class Shelf: Object {
        @Persisted var items: List<Item>
        @Persisted var prices: Map<String, Int>
    }

    /// Begins each line that is an answer.
    static let answerMark: String = "= "
    private static let itemCount: Int = 1100

    private let realm: Realm

    init(path: String) throws {
        realm = try Realm(
            configuration: Realm.Configuration(
                fileURL: URL(filePath: path), encryptionKey: Encryption.keyData, objectTypes: [Item.self, Shelf.self]))
    }

    func fill() throws {
        try realm.write {
            let shelf = realm.create(Shelf.self)
            for number in 0..<Self.itemCount {
                let item = Self.item(number)
                if number % 3 == 0 { item.spare = shelf.items.last }
                shelf.items.append(item)
                if number % 4 == 0 { shelf.prices[item.name] = number }
            }
        }
        for step in 1...12 {
            try realm.write {
                item(step * 89)?.stock += 1
                item(step * 83)?.name = "renamed \(step)"
                item(step * 71).map(realm.delete)
            }
        }
    }

    /// Prints what it finds, a line at a time. It ends the process if that takes too long.
    func run(_ use: Use) throws {
        alarm(60)
        if use == .verify { try realm.verifyIntegrity() }
        if use == .write { try change() }
        let items = realm.objects(Item.self)
        answer(items.count)
        answer((0...Self.itemCount).map { item($0) == nil ? 0 : 1 })
        answer(items.where { $0.name > "item 5" }.count)
        answer(items.sum(of: \.stock))
        answer(items.where { $0.serial > "2" }.count)
        for item in items {
            let fields: [Any?] = [item.number, item.name, item.stock, item.note, item.label?.text, item.spare?.number]
            answer(
                fields.map { $0 ?? "nil" } + [
                    item.price, item.kind, item.serial, item.number % 20 == 0 ? item.shelves.count : 0,
                ])
        }
        for shelf in realm.objects(Shelf.self) {
            answer(Array(shelf.items.map(\.number)))
            answer(shelf.prices.map { "\($0.key): \($0.value)" })
        }
    }

    private func change() throws {
        try realm.write {
            for number in stride(from: 5, to: Self.itemCount + 100, by: 60) {
                realm.create(Item.self, value: ["number": number, "name": "new", "stock": 7], update: .all)
            }
            realm.delete(realm.objects(Item.self).where { $0.number >= 300 && $0.number < 450 })
        }
    }

    private func item(_ number: Int) -> Item? { realm.object(ofType: Item.self, forPrimaryKey: number) }

    private func answer(_ value: Any) {
        FileHandle.standardOutput.write(Data("\(Self.answerMark)\(value)\n".utf8))
    }

    private static func item(_ number: Int) -> Item {
        let item = Item(value: ["number": number, "name": "item \(number)", "stock": number * 7 % 1000])
        item.price = Double(number * 13 % 5000) / 100
        item.kind = "kind \(number % 7)"
        item.serial = String(format: "%08X-0000-4000-8000-%012X", number * 7919 % 4096 << 18, number)
        if number % 50 == 0 { item.note = String(repeating: "\(number) ", count: 40 << (number / 50 % 6)) }
        if number % 10 == 0 { item.label = Label(value: ["label \(number)"]) }
        return item
    }
}
