/// What one item holds. Links are the ids of their targets.
struct ItemValue: Equatable, CustomStringConvertible {
    let id: Int
    /// Tells it from other items that have had its id.
    let serial: Int
    var size: Int = 0
    var code: String?
    var text: String = ""
    var label: String?
    var numbers: [Int] = []
    var friends: [Int] = []
    var part: Int?
    var lid: Int?

    var description: String {
        let optionals = [code?.prefix(3), label, part, lid].map { (value: Any?) in value.map { "\($0)" } ?? "-" }
        return "(\(id) #\(serial) size \(size), text \(text.prefix(8)) of \(text.utf8.count), \(numbers.count) numbers "
            + "\(numbers.prefix(3)), friends \(friends), code/label/part/lid \(optionals.joined(separator: "/")))"
    }
}

/// The model of all items, in the order that they were added.
struct Items: Equatable {
    var all: [ItemValue] = []

    var withMostNumbers: ItemValue? { all.max { $0.numbers.count < $1.numbers.count } }

    subscript(id id: Int) -> ItemValue? { all.first { $0.id == id } }

    subscript(serial serial: Int) -> ItemValue? { all.first { $0.serial == serial } }

    /// Those of at least `size`, by size and then by id.
    func sorted(fromSize size: Int) -> [ItemValue] {
        all.filter { $0.size >= size }.sorted { ($0.size, $0.id) < ($1.size, $1.id) }
    }
}

/// The model of an open write.
struct Draft {
    var items: Items
    /// Whether the innermost write has added an id that was taken.
    var hasDuplicateKey: Bool = false
    /// The serials of the items that deleted ones had as their lids.
    private var lidsOfDeleted: [Int] = []

    init(_ items: Items) {
        self.items = items
    }

    /// Whether a unique or deny rule is broken, which only the outermost commit minds.
    var breaksRule: Bool {
        let codes = items.all.compactMap(\.code)
        return Set(codes).count < codes.count || lidsOfDeleted.contains { items[serial: $0] != nil }
    }

    mutating func apply(_ edit: Edit) {
        switch edit {
        case .add(let id, let serial, let size):
            if items[id: id] == nil {
                items.all.append(ItemValue(id: id, serial: serial, size: size, text: Text.first(of: serial)))
            } else {
                hasDuplicateKey = true
            }
        case .delete(let id): delete(id)
        case .change(let id, let change):
            if let place = items.all.firstIndex(where: { $0.id == id }) { items.all[place].apply(change) }
        }
    }

    private mutating func delete(_ id: Int) {
        var leaving: Set<Int> = []
        var next = items[id: id]
        while let item = next, leaving.insert(item.id).inserted {
            if let lid = item.lid.flatMap({ items[id: $0] }) { lidsOfDeleted.append(lid.serial) }
            next = item.part.flatMap { items[id: $0] }
        }
        items.all.removeAll { leaving.contains($0.id) }
        for place in items.all.indices {
            items.all[place].friends.removeAll(where: leaving.contains)
            if items.all[place].part.map(leaving.contains) == true { items.all[place].part = nil }
            if items.all[place].lid.map(leaving.contains) == true { items.all[place].lid = nil }
        }
    }
}

extension ItemValue {
    fileprivate mutating func apply(_ change: Edit.Change) {
        switch change {
        case .size(let new), .upsertSize(let new): size = new
        case .code(let new): code = new?.string
        case .text(let new): text = new.string
        case .label(let new): label = new
        case .insertNumbers(let new, let place): numbers.insert(contentsOf: new, at: place)
        case .removeNumbers(let places): numbers.removeSubrange(places)
        case .addFriend(let id): friends.append(id)
        case .removeFriend(let place): friends.remove(at: place)
        case .part(let id): part = id
        case .lid(let id): lid = id
        }
    }
}
