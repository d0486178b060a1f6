import ObjectDB

/// The 39 values of a record, of three types.
private struct Fields {
    let counts: [Int]
    let amounts: [Double]
    let labels: [String]

    init(seed: Int) {
        let rows = (0..<13).map { Row(id: 13 * seed + $0) }
        (counts, amounts, labels) = (rows.map(\.score), rows.map(\.price), rows.map(\.name))
    }
}

private final class Record: Object {
    @Persisted(primaryKey: true) var id: Int
    @Persisted var count0: Int
    @Persisted var count1: Int
    @Persisted var count2: Int
    @Persisted var count3: Int
    @Persisted var count4: Int
    @Persisted var count5: Int
    @Persisted var count6: Int
    @Persisted var count7: Int
    @Persisted var count8: Int
    @Persisted var count9: Int
    @Persisted var count10: Int
    @Persisted var count11: Int
    @Persisted var count12: Int
    @Persisted var amount0: Double
    @Persisted var amount1: Double
    @Persisted var amount2: Double
    @Persisted var amount3: Double
    @Persisted var amount4: Double
    @Persisted var amount5: Double
    @Persisted var amount6: Double
    @Persisted var amount7: Double
    @Persisted var amount8: Double
    @Persisted var amount9: Double
    @Persisted var amount10: Double
    @Persisted var amount11: Double
    @Persisted var amount12: Double
    @Persisted var label0: String
    @Persisted var label1: String
    @Persisted var label2: String
    @Persisted var label3: String
    @Persisted var label4: String
    @Persisted var label5: String
    @Persisted var label6: String
    @Persisted var label7: String
    @Persisted var label8: String
    @Persisted var label9: String
    @Persisted var label10: String
    @Persisted var label11: String
    @Persisted var label12: String

    convenience init(id: Int, fields: Fields) {
        self.init()
        self.id = id
        let counts = fields.counts
        let amounts = fields.amounts
        let labels = fields.labels
        (count0, count1, count2, count3, count4, count5, count6, count7, count8, count9, count10, count11, count12) = (
            counts[0], counts[1], counts[2], counts[3], counts[4], counts[5], counts[6], counts[7], counts[8],
            counts[9], counts[10], counts[11], counts[12]
        )
        (
            amount0, amount1, amount2, amount3, amount4, amount5, amount6, amount7, amount8, amount9, amount10,
            amount11, amount12
        ) = (
            amounts[0], amounts[1], amounts[2], amounts[3], amounts[4], amounts[5], amounts[6], amounts[7], amounts[8],
            amounts[9], amounts[10], amounts[11], amounts[12]
        )
        (label0, label1, label2, label3, label4, label5, label6, label7, label8, label9, label10, label11, label12) = (
            labels[0], labels[1], labels[2], labels[3], labels[4], labels[5], labels[6], labels[7], labels[8],
            labels[9], labels[10], labels[11], labels[12]
        )
    }
}

/// A model with 40 properties, a tenth as many as there are rows. Adding one object touches every column, which is the
/// hardest thing to ask of a layout by columns.
@MainActor
func runWideModel(_ bench: Bench) throws {
    guard bench.wants("wide insert", "wide size", "wide edit commit", "wide add commit") else { return }
    let samples = (0..<1000).map(Fields.init)
    let realm = try bench.newRealm(Record.self)
    let sqlite = SQLite(bench.newFile())
    let columns = ["count", "amount", "label"].flatMap { name in (0..<13).map { "\(name)\($0)" } }
    sqlite.execute("create table record(id integer primary key, \(columns.joined(separator: ", ")))")
    let statement = sqlite.prepare("insert into record values(?" + String(repeating: ", ?", count: 39) + ")")

    func add(_ id: Int) { realm.add(Record(id: id, fields: samples[id % 1000])) }

    func insert(_ id: Int) {
        let fields = samples[id % 1000]
        for index in 0..<13 {
            statement.bind(Int32(index) + 2, fields.counts[index])
            statement.bind(Int32(index) + 15, fields.amounts[index])
            statement.bind(Int32(index) + 28, fields.labels[index])
        }
        statement.run(id)
    }

    let count = bench.rows / 10
    try bench.prepare("wide insert") {
        try realm.write { for id in 0..<count { add(id) } }
        return realm.objects(Record.self).count
    } sqlite: {
        sqlite.transaction { for id in 0..<count { insert(id) } }
        return count
    }
    bench.compareSizes("wide size", realm, sqlite)

    let keys = (0..<500).map { mix($0 + 7, below: count) }
    try bench.compareCommits("wide edit commit") {
        for key in keys { try realm.write { realm.object(ofType: Record.self, forPrimaryKey: key)?.count5 += 1 } }
        return keys.count
    } sqlite: {
        let update = sqlite.prepare("update record set count5 = count5 + 1 where id = ?")
        for key in keys { update.run(key) }
        return keys.count
    }
    try bench.compareCommits("wide add commit") {
        for _ in keys { try realm.write { add(realm.objects(Record.self).count) } }
        return realm.objects(Record.self).count
    } sqlite: {
        let next = sqlite.integer("select max(id) + 1 from record")
        for id in next..<next + keys.count { insert(id) }
        return next + keys.count
    }
    bench.check(
        "wide", realm.objects(Record.self).sum(of: \.count5), is: sqlite.integer("select sum(count5) from record"))
}
