import ObjectDB

/// What the array model knows of a value. It owes nothing to the database's own comparisons.
struct ArrayCell: Hashable {
    static let null = ArrayCell(rank: -2)
    static let notANumber = ArrayCell(rank: -1)

    /// Its place in a sort. Equal values share one.
    var rank: Int
    var bytes: [UInt8] = []

    /// Nil is level with nil, and among text it is the least.
    func isOrdered(with other: ArrayCell, asText: Bool) -> Bool {
        asText || rank >= 0 && other.rank >= 0 || self == .null && other == .null
    }
}

protocol AnyColumnKind {
    associatedtype V: RealmCollectionValue

    var typed: ColumnKind<V> { get }
    var cells: [ArrayCell] { get }
}

/// A type of property, with awkward values of it and the operators that it takes.
struct ColumnKind<V: RealmCollectionValue>: AnyColumnKind {
    struct Relation {
        var sign: String
        var query: (Query<V>, V) -> Query<Bool>
        var holds: (ArrayCell, ArrayCell) -> Bool
    }

    var values: [V]
    /// One for each value.
    var cells: [ArrayCell]
    var relations: [Relation] = [
        Relation(sign: "==", query: { $0 == $1 }, holds: { $0 == $1 }),
        Relation(sign: "!=", query: { $0 != $1 }, holds: { $0 != $1 }),
    ]

    var typed: ColumnKind { self }
}

extension ColumnKind where V: _PersistableInsideOptional {
    /// - Parameter groups: Equal values, in ascending order.
    fileprivate init(_ groups: [[V]], notNumbers: [V] = [], bytes: (V) -> [UInt8] = { _ in [] }) {
        values = notNumbers + groups.joined()
        cells = notNumbers.map { _ in .notANumber }
        for (rank, group) in groups.enumerated() { cells += group.map { ArrayCell(rank: rank, bytes: bytes($0)) } }
    }

    fileprivate var optional: ColumnKind<V?> { ColumnKind<V?>(values: [nil] + values, cells: [.null] + cells) }
}

extension ColumnKind where V.PersistedType: _QueryOrdered {
    fileprivate var ordered: ColumnKind {
        let isText = V.PersistedType.self is any _QueryBinary.Type
        func relation(
            _ sign: String, _ holds: @escaping (Int, Int) -> Bool, _ query: @escaping (Query<V>, V) -> Query<Bool>
        ) -> Relation {
            Relation(sign: sign, query: query) { $0.isOrdered(with: $1, asText: isText) && holds($0.rank, $1.rank) }
        }
        var kind = self
        kind.relations.append(relation("<", <) { $0 < $1 })
        kind.relations.append(relation("<=", <=) { $0 <= $1 })
        kind.relations.append(relation(">", >) { $0 > $1 })
        kind.relations.append(relation(">=", >=) { $0 >= $1 })
        return kind
    }
}

extension ColumnKind where V.PersistedType: _QueryBinary {
    fileprivate var searchable: ColumnKind {
        func relation(
            _ sign: String, _ holds: @escaping ([UInt8], [UInt8]) -> Bool,
            _ query: @escaping (Query<V>, V) -> Query<Bool>
        ) -> Relation {
            // The array model asks about the same few pairs over and over.
            var known: [[Int]: Bool] = [:]
            for text in cells {
                for part in cells {
                    known[[text.rank, part.rank]] = !part.bytes.isEmpty && holds(text.bytes, part.bytes)
                }
            }
            return Relation(sign: sign, query: query) { [known] in known[[$0.rank, $1.rank]] == true }
        }
        var kind = ordered
        kind.relations.append(relation("BEGINSWITH", { $0.starts(with: $1) }) { $0.starts(with: $1) })
        kind.relations.append(relation("ENDSWITH", { $0.reversed().starts(with: $1.reversed()) }) { $0.ends(with: $1) })
        kind.relations.append(relation("CONTAINS", { Data($0).range(of: Data($1)) != nil }) { $0.contains($1) })
        return kind
    }
}

enum ColumnKinds {
    enum Size: Int, PersistableEnum { case small, medium, large }

    /// Every type, required and optional. `nonisolated(unsafe)`: they never change.
    nonisolated(unsafe) static let all: [any AnyColumnKind] = {
        let integers: [Int] = [.min, .min + 1, -70_000, -1] + Array(0..<9) + [300, 1 << 53 + 1, .max - 1, .max]
        let reals: [[Double]] = [[-.infinity], [-1.5], [-0.0, 0], [0x1p-140], [1.5], [3], [0x1p63], [.infinity]]
        // Index keys are cut at 200 bytes, and big values are stored outside their chunk.
        let (cut, big) = (String(repeating: "x", count: 197), String(repeating: "x", count: 700))
        let texts: [String] = [
            "", "' OR", "A", "a", "a\0", "a\0b", "ab", "e\u{301}", cut, cut + "a", big + "a", big + "b", "é", "日本",
            "日本語",
        ]
        let digits: [Decimal128] = ["-1E30", "-0.1", "0", "0.1", "0.1000000000000000000000000000000001", "7"]
        let ids: [String] = ["00", "01", "7f", "80", "ff"]

        var kinds = ordered(ColumnKind(integers.map { [$0] }))
        kinds += ordered(ColumnKind<Int8>([[.min], [-1], [0], [1], [.max]]))
        kinds += ordered(ColumnKind(reals, notNumbers: [.nan, -.nan]))
        kinds += ordered(ColumnKind(reals.map { $0.map { Float($0) } }, notNumbers: [.nan]))
        kinds += ordered(ColumnKind(reals.map { $0.map(Date.init(timeIntervalSinceReferenceDate:)) }))
        kinds += ordered(ColumnKind(digits.map { [$0] }, notNumbers: [Decimal128(floatLiteral: .nan)]))
        kinds += ordered(ColumnKind(Size.allCases.map { [$0] }))
        kinds += plain(ColumnKind([[false], [true]]))
        kinds += plain(ColumnKind(ids.map { [UUID(uuidString: "\($0)000000-0000-0000-0000-000000000000")!] }))
        kinds += plain(ColumnKind(ids.map { [try! ObjectId(string: String(repeating: $0, count: 12))] }))
        kinds += searchable(ColumnKind(texts.map { [Data($0.utf8)] }, bytes: { Array($0) }))
        return kinds + searchable(ColumnKind(texts.map { [$0] }, bytes: { Array($0.utf8) }))
    }()

    private static func plain<V: _PersistableInsideOptional>(_ kind: ColumnKind<V>) -> [any AnyColumnKind] {
        [kind, kind.optional]
    }

    private static func ordered<V: _PersistableInsideOptional>(_ kind: ColumnKind<V>) -> [any AnyColumnKind]
    where V.PersistedType: _QueryOrdered {
        [kind.ordered, kind.optional.ordered]
    }

    private static func searchable<V: _PersistableInsideOptional>(_ kind: ColumnKind<V>) -> [any AnyColumnKind]
    where V.PersistedType: _QueryBinary {
        [kind.searchable, kind.optional.searchable]
    }
}
