import ObjectDB

private final class Sale: Object {
    @Persisted var shop: Int
    @Persisted var city: String
    @Persisted var amount: Int
}

/// The count, sum, average, least and greatest amount for each of 100 keys, which are numbers and then strings.
@MainActor
func runGrouping(_ bench: Bench) throws {
    guard bench.wants("group", "group by string") else { return }
    let realm = try bench.newRealm(Sale.self)
    let sqlite = SQLite(bench.newFile())
    sqlite.execute("create table sale(shop integer, city text, amount integer)")
    let insert = sqlite.prepare("insert into sale values(?, ?, ?)")
    try realm.write {
        sqlite.transaction {
            for id in 0..<bench.rows {
                let sale = Sale()
                sale.shop = mix(id + 11_000_000, below: 100)
                sale.city = "city-\(sale.shop)"
                sale.amount = Row(id: id).score
                insert.bind(3, sale.amount)
                insert.run(sale.shop, sale.city)
                realm.add(sale)
            }
        }
    }

    func objectDB(_ key: KeyPath<Sale, some _Persistable>) -> Int {
        realm.objects(Sale.self).grouped(by: key).reduce(0) { answer, group in
            let figures = [
                group.count, group.sum(of: \.amount), Int(group.average(of: \.amount) ?? 0),
                group.min(of: \.amount) ?? 0,
                group.max(of: \.amount) ?? 0,
            ]
            return figures.reduce(answer) { 31 &* $0 &+ $1 }
        }
    }

    func baseline(_ key: String) -> Int {
        let select = sqlite.prepare(
            "select count(*), sum(amount), avg(amount), min(amount), max(amount) from sale group by \(key)")
        var answer = 0
        while select.step() { answer = (0..<5).reduce(answer) { 31 &* $0 &+ select[$1] } }
        return answer
    }

    bench.compare("group", target: 0.15, objectDB: { objectDB(\.shop) }, sqlite: { baseline("shop") })
    bench.compare("group by string", target: 0.15, objectDB: { objectDB(\.city) }, sqlite: { baseline("city") })
}
