import Foundation
import ObjectDBCore
import ObjectDBRealmFile
import TestSupport
import Testing

@Suite struct RealmFileContentsTests {
    /// Turns what is recorded of a sample, and what a session has, into the same text.
    struct Comparison {
        let session: Session
        /// The row of each object, by its table's name and its key.
        var rows: [String: [Int64: Int]] = [:]

        func text(ofStored value: Value) -> String {
            guard let link = value.target, let table = session.table(link.table) else {
                if case .string(let string) = value { return "string \(Array(string.utf8))" }
                if case .data(let data) = value { return "data \(data.base64EncodedString())" }
                if case .decimal(let decimal) = value { return decimal.isNaN ? "NaN" : "decimal \(decimal.bitPattern)" }
                if case .float(let float) = value { return "float \(float.bitPattern)" }
                if case .double(let double) = value { return "double \(double.bitPattern)" }
                if case .date(let date) = value { return "date \(date.timeIntervalSinceReferenceDate.bitPattern)" }
                return "\(value.type?.rawValue ?? "") \(value)"
            }
            return table.isNestedCollection ? text(of: table.columns[0], at: link.key) : "\(table.name) \(link.key)"
        }

        func text(of column: Column, at row: RowKey) -> String {
            let values = column.values(at: row).map(text(ofStored:))
            let keys = column.type.shape == .map ? column.collection(at: row).keys.map(text(ofStored:)) : []
            return Self.text(of: values, keys: keys, as: column.type.shape)
        }

        func text(ofRecorded json: Any, type: String, shape: ColumnType.Shape, target: String?) throws -> String {
            let parts = shape == .single ? [json] : try #require(json as? [Any])
            let entries = shape == .map ? parts.compactMap { $0 as? [Any] } : []
            let values = try (shape == .map ? entries.map { $0[1] } : parts).map {
                try text(ofRecorded: $0, type: type, target: target)
            }
            return try Self.text(
                of: values, keys: entries.map { try text(ofRecorded: $0[0], type: "string", target: nil) }, as: shape)
        }

        private func text(ofRecorded json: Any, type: String, target: String?) throws -> String {
            guard !(json is NSNull) else { return text(ofStored: .null) }
            let (string, number) = (json as? String ?? "", (json as? NSNumber)?.int64Value ?? 0)
            let value: Value?
            switch type {
            case "int": value = .int(number)
            case "bool": value = .bool(number != 0)
            case "float": value = UInt32(string, radix: 16).map { .float(Float(bitPattern: $0)) }
            case "double": value = UInt64(string, radix: 16).map { .double(Double(bitPattern: $0)) }
            case "string": value = .string(string)
            case "data": value = Data(base64Encoded: string).map(Value.data)
            case "objectId": value = ObjectIdValue(hex: string).map(Value.objectId)
            case "uuid": value = UUID(uuidString: string).map(Value.uuid)
            case "decimal": value = DecimalValue(string).map(Value.decimal)
            case "date":
                let parts = try #require(json as? [NSNumber]).map { Double($0.int64Value) }
                value = .date(Date(timeIntervalSinceReferenceDate: (parts[0] - 978_307_200) + parts[1] / 1e9))
            case "link":
                let pair = json as? [Any] ?? [target as Any, json]
                let (name, key) = (try #require(pair[0] as? String), try #require(pair[1] as? NSNumber).int64Value)
                return "\(name.trimmingPrefix("class_")) \(try #require(rows[name]?[key]))"
            case "list", "dictionary":
                return try text(ofRecorded: json, type: "mixed", shape: type == "list" ? .list : .map, target: nil)
            default:
                let member = try #require((json as? [String: Any])?.first)
                return try text(ofRecorded: member.value, type: member.key, target: nil)
            }
            return text(ofStored: try #require(value))
        }

        private static func text(of values: [String], keys: [String], as shape: ColumnType.Shape) -> String {
            switch shape {
            case .single: values[0]
            case .list: "[\(values.joined(separator: ", "))]"
            case .set: "{\(Set(values).sorted().joined(separator: ", "))}"
            case .map: "(\(zip(keys, values).map { "\($0): \($1)" }.sorted().joined(separator: ", ")))"
            }
        }
    }

    @Test(arguments: Sample.all) func aSampleHasWhatRealmReadsFromIt(_ sample: Sample) throws {
        let conversion = Conversion(from: RealmFile.open, key: try sample.key.map(EncryptionKey.init))
        let session = try Session(database: #require(try conversion.openCopy(of: sample.url.path)))
        let contents = try sample.contents
        let all = try #require(contents["tables"] as? [[String: Any]])
        let classes = all.filter { ($0["name"] as? String)?.hasPrefix("class_") == true }
        let tables = classes.isEmpty ? all : classes
        #expect(session.schema.version?.major == (contents["schemaVersion"] as? NSNumber)?.uint64Value ?? 0)
        #expect(session.classes.count == tables.count)
        var comparison = Comparison(session: session)
        for recorded in tables {
            let keys = (recorded["objects"] as? [[Any]] ?? []).compactMap { ($0[0] as? NSNumber)?.int64Value }
            comparison.rows[recorded["name"] as? String ?? ""] = Dictionary(uniqueKeysWithValues: zip(keys, 0...))
        }
        for (recorded, table) in zip(tables, session.classes) { try compare(table, with: recorded, by: comparison) }
    }

    private func compare(_ table: Table, with recorded: [String: Any], by comparison: Comparison) throws {
        let (columns, objects) = (
            try #require(recorded["columns"] as? [[String: Any]]), try #require(recorded["objects"] as? [[Any]])
        )
        #expect([table.name, "class_" + table.name].contains(recorded["name"] as? String ?? ""))
        #expect(table.isEmbedded == (recorded["kind"] as? String == "embedded") && table.count == objects.count)
        #expect(table.primaryKey?.name == recorded["primaryKey"] as? String)
        try #require(table.columns.map(\.name) == columns.map { $0["name"] as? String })
        for (position, (column, description)) in zip(table.columns, columns).enumerated() {
            let type = description["type"] as? String ?? ""
            let shapes: [String: ColumnType.Shape] = ["list": .list, "set": .set, "dictionary": .map]
            let index = table.schema.indexes.first { $0.kind != .primaryKey && $0.columns == [column.schema.id] }?.kind
            let kinds: [String: IndexKind] = type == "mixed" ? [:] : ["general": .plain, "fulltext": .text]
            #expect(column.type.shape == shapes[description["collection"] as? String ?? ""] ?? .single)
            #expect(column.type.value.rawValue == (type == "mixed" ? "any" : type))
            #expect(column.type.isOptional == description["nullable"] as? Bool, "\(column.qualifiedName)")
            #expect(index == kinds[description["index"] as? String ?? ""], "\(column.qualifiedName)")
            for (row, object) in zip(table.rows, objects) {
                let expected = try comparison.text(
                    ofRecorded: object[1 + position], type: type, shape: column.type.shape,
                    target: description["target"] as? String)
                try #require(comparison.text(of: column, at: row) == expected, "\(column.qualifiedName), row \(row)")
            }
        }
    }

    @Test func whoeverHasWaitedForAConversionDoesNotRepeatIt() throws {
        let directory = try TemporaryDirectory()
        let path = try Sample("folders-v5").copy(to: directory).path
        let waiter = DispatchGroup()
        let first = Conversion(from: RealmFile.open, key: nil) { fraction in
            guard fraction == 1 else { return }
            waiter.enter()
            Thread.detachNewThread {
                try? Conversion(from: RealmFile.open, key: nil) { _ in try? Data().write(to: directory.file("again")) }
                    .convert(at: path)
                waiter.leave()
            }
            // Time for it to find the old file. If it comes later, the test only shows less.
            usleep(100_000)
        }
        try first.convert(at: path)
        waiter.wait()
        #expect(try !directory.contents().contains("again"))
    }

    @Test(arguments: ["links", "mixed", "collections", "widths", "enumerated", "links-copy"])
    func fuzzedBytesGiveDataOrAnErrorWithinBounds(name: String) async {
        await #expect(processExitsWith: .success) { [name = name as String] in
            try RealmFileContentsTests.fuzz(name)
        }
    }

    private static func fuzz(_ name: String) throws {
        let directory = try TemporaryDirectory()
        let sound = try [UInt8](Data(contentsOf: Sample(name).url))
        let headers = stride(from: 24, to: sound.count - 16, by: 8).filter { sound[$0..<$0 + 4] == [65, 65, 65, 65] }
        var random = SeededRandom(seed: UInt64(sound.count + name.count))
        var outcomes: Set<Bool> = []
        for _ in 0..<Self.fuzzRounds {
            var bytes = sound
            // Most of a file is free space, so the changes aim at the starts of its nodes.
            for _ in 0...random.int(below: 6) {
                let place = min(
                    random.pick(headers) + 4 + random.int(below: random.pick([4, 12, 60])), bytes.count - 1)
                bytes[place] =
                    random.oneIn(2) ? bytes[place] ^ 1 << random.int(below: 8) : UInt8(random.int(below: 256))
            }
            if random.oneIn(20) { bytes.removeLast(8 * random.int(below: bytes.count / 8 - 2)) }
            try Data(bytes).write(to: directory.file())
            do {
                let conversion = Conversion(from: RealmFile.open, key: nil)
                outcomes.insert(try withinBounds { try conversion.openCopy(of: directory.file().path) } != nil)
            } catch let error as DatabaseError {
                outcomes.insert(false)
                #expect([.damaged, .unsupportedFormat].contains(error.kind), "\(error)")
            }
        }
        #expect(outcomes == [true, false])
    }

    private static let fuzzRounds = ProcessInfo.processInfo.environment["OBJECTDB_FUZZ_ROUNDS"].flatMap(Int.init) ?? 25
}
