import ObjectDB

/// The basic cases on an encrypted file, against the same on a plain one. The best of the repeats has a warm cache.
@MainActor
func runEncrypted(_ bench: Bench) throws {
    guard bench.wants("encrypted") else { return }
    let (file, plainFile) = (bench.newFile(), bench.newFile())
    let encrypted = try Bench.time { try Realm.withItems(bench.rows, at: file, key: Data(0..<64)) }
    let plain = try Bench.time { try Realm.withItems(bench.rows, at: plainFile) }
    bench.report("encrypted insert", encrypted.milliseconds, against: plain.milliseconds, target: 1.5)
    bench.report(
        "encrypted file size", Bench.megabytes(of: file), against: Bench.megabytes(of: plainFile), target: nil,
        unit: "MB")
    let sides = (
        encrypted: ItemWork(encrypted.result, rows: bench.rows), plain: ItemWork(plain.result, rows: bench.rows)
    )
    let cases: KeyValuePairs<String, (ItemWork) throws -> Int> = [
        "enumerate": { $0.enumerate() }, "values": { $0.values() }, "lookup": { $0.lookup() },
        "filter": { $0.filter() },
        "sum": { $0.sum() }, "contains": { $0.contains() }, "range": { $0.range() }, "top": { $0.top() },
        "sort": { $0.sort() }, "update": { try $0.update() }, "commit": { try $0.commit() },
        "delete": { try $0.delete() },
    ]
    for (name, work) in cases {
        try bench.measure("encrypted \(name)", target: 1.5, repeats: name == "delete" ? 1 : Bench.repeats) {
            try work(sides.encrypted)
        } baseline: {
            try work(sides.plain)
        }
    }
}
