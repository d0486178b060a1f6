import ObjectDB

/// ObjectDB's side of the basic cases. Each builds its query anew, and returns its answer.
struct ItemWork {
    let realm: Realm
    let lookupKeys: [Int]
    let commitKeys: [Int]
    let rangeStarts: [Int] = (0..<200).map { mix($0 + 5, below: 999_000) }

    init(_ realm: Realm, rows: Int) {
        self.realm = realm
        lookupKeys = (0..<200_000).map { mix($0 + 99, below: rows) }
        commitKeys = (0..<500).map { mix($0 + 7, below: rows) }
    }

    var items: Results<Item> { realm.objects(Item.self) }

    func enumerate() -> Int {
        var total = 0
        for item in items { total += item.name.utf8.count + item.score + (item.done ? 1 : 0) }
        return total
    }

    func values() -> Int {
        var total = 0
        for (name, score, done) in items.values(of: \.name, \.score, \.done) {
            total += name.utf8.count + score + (done ? 1 : 0)
        }
        return total
    }

    func lookup() -> Int {
        lookupKeys.reduce(0) { $0 + (realm.object(ofType: Item.self, forPrimaryKey: $1)?.score ?? 0) }
    }

    func filter() -> Int { items.where { $0.score < 100_000 && $0.done }.count }

    func sum() -> Int { Int(items.sum(of: \.price)) }

    func contains() -> Int { items.where { $0.name.contains("777") }.count }

    func search() -> Int { items.where { $0.name.contains("ITEM-77", options: .caseInsensitive) }.count }

    func range() -> Int {
        rangeStarts.reduce(0) { total, start in total + items.where { $0.rank.contains(start...start + 99) }.count }
    }

    func top() -> Int { items.sorted(by: \.score, ascending: false).limit(100).reduce(0) { $0 + $1.score } }

    func sort() -> Int {
        var total = 0
        for item in items.sorted(by: \.score) { total += item.score }
        return total
    }

    func update() throws -> Int {
        try realm.write {
            for item in items { item.score += 1 }
        }
        return items.count
    }

    func commit() throws -> Int {
        for key in commitKeys { try realm.write { realm.object(ofType: Item.self, forPrimaryKey: key)?.score += 1 } }
        return commitKeys.count
    }

    func delete() throws -> Int {
        let before = items.count
        try realm.write { realm.delete(items.where { $0.done }) }
        return before - items.count
    }
}
