import ObjectDB
import TestSupport

/// The types, indexes and history of a class with the columns `a`, `b` and `c`, drawn from a seed.
struct RandomSchema {
    static let columns = ["a", "b", "c"]
    /// Each seed gives two schemas: one with no index, and then the same with some. They never change.
    nonisolated(unsafe) static let all: [RandomSchema] = (0..<16).map(RandomSchema.init)

    let seed: Int
    let kinds: [any AnyColumnKind]
    /// The column `c` is added by a migration. This is how many rows there are by then, and the value that they get.
    let earlierRows: Int
    let fill: Int
    let isMapped: Bool
    private(set) var indexes: [[String]] = []
    private(set) var uniques: [[String]] = []

    private init(number: Int) {
        seed = number / 2
        var random = SeededRandom(seed: UInt64(seed))
        // Eight seeds share one shuffle of the 24 kinds, so that each kind has its turn.
        var dealer = SeededRandom(seed: UInt64(seed / 8))
        kinds = Array(ColumnKinds.all.shuffled(using: &dealer).dropFirst(seed % 8 * 3).prefix(3))
        earlierRows = random.pick([0, 100, 520])
        fill = random.int(below: kinds[2].cells.count)
        isMapped = random.oneIn(2)
        guard number % 2 == 1 else { return }

        indexes = Self.columns.filter { _ in !random.oneIn(3) }.map { [$0] }
        for _ in 0..<2 {
            let columns = Array((Self.columns + ["next"]).shuffled(using: &random).prefix(2 + random.int(below: 2)))
            if random.oneIn(2) { indexes.append(columns) } else { uniques.append(columns + ["id"]) }
        }
        if random.oneIn(2) { uniques.append(["id"]) }
    }

    var sortableColumns: [String] {
        zip(Self.columns, kinds).filter { !($1 is ColumnKind<Data> || $1 is ColumnKind<Data?>) }.map(\.0)
    }

    func value<V: RealmCollectionValue>(_ choice: Int, inColumn column: Int) -> V {
        (kinds[column] as! ColumnKind<V>).values[choice]
    }
}

/// The number of a schema as a type, since a class has only one set of indexes.
protocol SchemaNumber: SendableMetatype {
    static var number: Int { get }
}

extension SchemaNumber {
    static var schema: RandomSchema { RandomSchema.all[number] }
    fileprivate static var next: any SchemaNumber.Type { RandomSchema.Next<Self>.self }
}

extension RandomSchema {
    fileprivate enum Zero: SchemaNumber {
        static var number: Int { 0 }
    }

    fileprivate enum Next<Previous: SchemaNumber>: SchemaNumber {
        static var number: Int { Previous.number + 1 }
    }

    static func type(for number: Int) -> any SchemaNumber.Type { number == 0 ? Zero.self : type(for: number - 1).next }

    /// Apart from the rest because a debug build is slow to read the properties of a generic class.
    class Numbered: Object {
        @Persisted var id: Int
    }

    class EarlierRow<N: SchemaNumber, A: RealmCollectionValue, B: RealmCollectionValue>: Numbered {
        @Persisted var a: A
        @Persisted var b: B

        override class func className() -> String { "Row" }
        override class func propertiesMapping() -> [String: String] { N.schema.isMapped ? ["a": "b", "b": "a"] : [:] }
    }

    final class Row<N: SchemaNumber, A: RealmCollectionValue, B: RealmCollectionValue, C: RealmCollectionValue>:
        EarlierRow<N, A, B>
    {
        @Persisted var c: C = N.schema.value(N.schema.fill, inColumn: 2)
        @Persisted var values: List<A>
        @Persisted var next: Row?
        @Persisted var list: List<Row>
        @Persisted var set: MutableSet<Row>
        @Persisted(originProperty: "next") var previous: LinkingObjects<Row>

        override class func compoundIndexes() -> [[String]] { N.schema.indexes }
        override class func uniqueConstraints() -> [[String]] { N.schema.uniques }
    }
}
