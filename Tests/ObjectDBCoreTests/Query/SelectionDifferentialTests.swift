import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

/// One set of rows in a table with indexes, in one without, and in an array.
private final class World {
    typealias Row = (key: RowKey, values: [Value])
    typealias Query = (condition: Condition, holds: ([Value]) -> Bool)

    static let columns: [(name: String, type: ValueType)] = [
        ("small", .int), ("wide", .int), ("extreme", .int), ("flag", .bool), ("real", .double), ("single", .float),
        ("date", .date), ("text", .string), ("id", .objectId), ("money", .decimal), ("mixed", .any),
    ]
    static let long = String(repeating: "x", count: 196)
    static let texts = ["", "a", "A", "ab", "a\0", "a\0b", "ba", "é", "e\u{301}", "日本", "abcdefg", "abcdefgh", long]
    static let reals: [Double] = [.nan, -.nan, 0, -0.0, .infinity, -.infinity, 0.5, -0.5, 3, 0x1p63, -0x1p63]

    let fixture: QueryFixture
    var random: SeededRandom
    var rows: [Row] = []

    init(seed: UInt64) throws {
        random = SeededRandom(seed: seed)
        let properties = Self.columns.map { Entity.Property.optional($0.name, $0.type) }
        let indexes =
            Self.columns.dropLast().map { Entity.Index([$0.name]) }
            + [["flag", "wide"], ["text", "small"], ["small", "text", "real"]].map { Entity.Index($0) }
        fixture = try QueryFixture([
            Entity(name: "Indexed", properties: properties, indexes: indexes),
            Entity(name: "Plain", properties: properties),
        ])
    }

    var tables: [Table] { [fixture.table("Indexed"), fixture.table("Plain")] }

    func value(_ column: Int) -> Value {
        if random.oneIn(12) { return .null }
        switch column {
        case 0: return .int(Int64(random.int(below: 7)) - 3)
        case 1: return .int(Int64(random.int(below: rows.count < 500 ? 300 : 100_000)) - 100)
        case 2: return .int(random.pick([.min, .min + 1, .min + 2, .min + 3, -1, 0, 1 << 53 + 1, .max - 1, .max]))
        case 3: return .bool(random.oneIn(2))
        case 4: return .double(random.oneIn(2) ? random.pick(Self.reals) : Double(random.int(below: 99)) / 4)
        case 5: return .float(Float(random.pick(Self.reals)))
        case 6: return .date(Date(timeIntervalSinceReferenceDate: Double(random.int(below: 200) - 100) / 2))
        case 7:
            // Some chunks are all ASCII, which case-insensitive searches treat differently.
            let texts = rows.count < 500 ? Self.texts.filter { $0.utf8.allSatisfy { $0 < 0x80 } } : Self.texts
            return .string(random.pick(texts) + random.pick(texts))
        case 8:
            return .objectId(
                ObjectIdValue(seconds: UInt32(random.int(below: 3)), suffix: UInt64(random.int(below: 300))))
        case 9: return .decimal(random.oneIn(9) ? .nan : DecimalValue(Double(random.int(below: 40)) / 4))
        default: return value(random.int(below: 10))
        }
    }

    func add(_ count: Int) throws {
        for _ in 0..<count {
            let values = Self.columns.indices.map(value)
            rows.append((try tables.map { try $0.insert(values) }[0], values))
        }
    }

    func delete(where isLeaving: (RowKey) -> Bool) {
        let keys = Set(rows.map(\.key).filter(isLeaving))
        for table in tables { fixture.session.catalog.delete(keys.sorted().map { RowID(table: table.id, key: $0) }) }
        rows.removeAll { keys.contains($0.key) }
    }

    func change(_ count: Int) throws {
        for _ in 0..<count {
            let (row, column) = (random.int(below: rows.count), random.int(below: Self.columns.count))
            rows[row].values[column] = value(column)
            for table in tables { try table.columns[column].set(rows[row].values[column], at: rows[row].key) }
        }
    }

    // MARK: Queries, each with what it should mean

    func query(depth: Int = 2) -> Query {
        guard depth > 0, !random.oneIn(3) else { return comparison(on: random.int(below: Self.columns.count)) }
        let shared = random.pick([[3, 1], [7, 0], [0, 7, 4], [1, 1], [7, 7], [4, 4, 4]])
        let parts =
            random.oneIn(2) ? shared.map(comparison) : (0...random.int(below: 3)).map { _ in query(depth: depth - 1) }
        switch random.int(below: 8) {
        case 0: return (.not(parts[0].condition), { !parts[0].holds($0) })
        case 1, 2: return (.or(parts.map(\.condition)), { row in parts.contains { $0.holds(row) } })
        case 3:
            let truth = random.oneIn(2)
            return (.and([parts[0].condition, .constant(truth)]), { truth && parts[0].holds($0) })
        default: return (.and(parts.map(\.condition)), { row in parts.allSatisfy { $0.holds(row) } })
        }
    }

    private func comparison(on column: Int) -> Query {
        // Integers and doubles are also compared with each other.
        func constant() -> Value {
            value([0, 1, 2, 4].contains(column) && random.oneIn(4) ? random.pick([2, 4]) : column)
        }
        func make(
            _ relation: Comparison.Operator, _ right: Operand, _ options: TextOptions = [],
            _ holds: @escaping (Value) -> Bool
        ) -> Query {
            let path = Operand.path(PropertyPath(dotted: Self.columns[column].name))
            return (.comparison(Comparison(path, relation, right, options: options)), { holds($0[column]) })
        }
        let (a, b) = (constant(), constant())
        let list = (0..<random.pick([0, 2, 14])).map { _ in constant() }
        switch random.int(below: [3, 8].contains(column) ? 4 : column == 7 ? 13 : 9) {
        case 0, 1: return make(.equal, .value(a)) { $0 == a }
        case 2: return make(.notEqual, .value(a)) { $0 != a }
        case 3: return make(.in, .list(list), [], list.contains)
        case 4: return make(.less, .value(a)) { Self.isOrdered($0, a) && $0 < a }
        case 5: return make(.lessOrEqual, .value(a)) { Self.isOrdered($0, a) && $0 <= a }
        case 6: return make(.greater, .value(a)) { Self.isOrdered($0, a) && $0 > a }
        case 7: return make(.greaterOrEqual, .value(a)) { Self.isOrdered($0, a) && $0 >= a }
        case 8:
            return make(.between, .list([a, b])) {
                Self.isOrdered($0, a) && Self.isOrdered($0, b) && a <= $0 && $0 <= b
            }
        case 9, 10:
            return make(.beginsWith, .value(a)) { !Self.bytes(a).isEmpty && Self.bytes($0).starts(with: Self.bytes(a)) }
        case 11:
            return make(.contains, .value(.string("aa"))) {
                zip(Self.bytes($0), Self.bytes($0).dropFirst()).contains { $0 == (97, 97) }
            }
        default:
            return make(.endsWith, .value(.string("A")), .caseInsensitive) { [65, 97].contains(Self.bytes($0).last) }
        }
    }

    private static func bytes(_ value: Value) -> [UInt8] { value.withBytes { Array($0) } }

    private static func isOrdered(_ left: Value, _ right: Value) -> Bool {
        func kind(_ value: Value) -> ValueType? {
            if value == .double(.nan) { return nil }
            return value.type == .int || value.type == .float || value.type == .decimal ? .double : value.type
        }
        return kind(left) != nil && kind(left) == kind(right)
    }

    // MARK: Checks

    func check(queries count: Int) throws {
        for _ in 0..<count {
            let (condition, holds) = random.oneIn(10) ? (.constant(true), { _ in true }) : query()
            var expected = rows.filter { holds($0.values) }
            var selections = try tables.map { try Selection(.table($0)).filtered(by: condition) }
            try checkAggregates(selections, expected)
            if random.oneIn(3) {
                let keys = (0...random.int(below: 2)).map { _ in
                    (random.int(below: Self.columns.count), random.oneIn(2))
                }
                let sortKeys = keys.map { SortKey(PropertyPath(dotted: Self.columns[$0].name), ascending: $1) }
                selections = try selections.map { try $0.sorted(by: sortKeys) }
                expected.sort { left, right in
                    for (column, ascending) in keys {
                        let order = left.values[column].compare(right.values[column])
                        if order != 0 { return (order < 0) == ascending }
                    }
                    return false
                }
            }
            for selection in selections { check(selection, gives: expected.map(\.key), "\(condition)") }
        }
    }

    private func check(_ selection: Selection, gives keys: [RowKey], _ comment: Comment) {
        let matches = selection.evaluate()
        let front = (0..<260).compactMap { matches.element(at: $0)?.target?.key }
        #expect(front == Array(keys.prefix(260)), comment)
        let counted = selection.evaluate()
        #expect(counted.count == keys.count, comment)
        let back = keys.indices.suffix(260).reversed().compactMap { counted.element(at: $0)?.target?.key }
        #expect(back == keys.suffix(260).reversed(), comment)
        #expect(matches.map { $0.target?.key } == keys, comment)
        #expect(matches.element(at: keys.count) == nil)
        guard let index = keys.indices.randomElement(using: &random), let element = matches.element(at: index) else {
            return
        }
        #expect(element.target?.key == keys[index] && selection.evaluate().index(of: element) == index, comment)
    }

    private func checkAggregates(_ selections: [Selection], _ expected: [Row]) throws {
        let column = random.pick([0, 1, 4, 5])
        let values = expected.map { $0.values[column] }.filter { Self.isOrdered($0, $0) }
        let (selection, path) = (random.pick(selections), PropertyPath(dotted: Self.columns[column].name))
        #expect(try selection.aggregate(.min, of: path) == values.min() ?? .null)
        #expect(try selection.aggregate(.max, of: path) == values.max() ?? .null)
        guard column < 2 else { return }
        let sum = values.reduce(0) { $0 + $1.word! }
        #expect(try selection.aggregate(.sum, of: path) == .int(sum))
        let average: Value = values.isEmpty ? .null : .double(Double(sum) / Double(values.count))
        #expect(try selection.aggregate(.average, of: path) == average)
    }
}

@Suite struct SelectionDifferentialTests {
    @Test(arguments: 1...2 as ClosedRange<UInt64>)
    func indexesScansAndArraysAgree(seed: UInt64) throws {
        let world = try World(seed: seed)
        try world.add(1_100)
        try world.fixture.session.commit()
        try world.check(queries: 50)

        try world.fixture.session.beginWrite()
        // The second chunk becomes sparse enough to be packed.
        world.delete { (496..<992).contains($0) ? $0 % 4 != 0 : $0 % 9 == 0 }
        try world.change(50)
        try world.add(30)
        try world.check(queries: 35)
        try world.fixture.session.commit()
        try world.check(queries: 35)
    }
}
