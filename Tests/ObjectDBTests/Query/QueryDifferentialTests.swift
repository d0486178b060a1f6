import ObjectDB
import TestSupport
import Testing

/// Random conditions on awkward data must give the rows that filtering an array does, however they are asked.
@Suite struct QueryDifferentialTests {
    final class Tag: Object {
        @Persisted var rank: Int?
    }

    class Row: Object {
        @Persisted var id: Int
        @Persisted var number: Int?
        @Persisted var real: Double?
        @Persisted var text: String?
        @Persisted var flag: Bool
        @Persisted var tag: Tag?
        @Persisted var scores: List<Int>
    }

    final class Plain: Row {
        @Persisted var list: List<Plain>
        @Persisted var set: MutableSet<Plain>
        @Persisted var parent: Plain?
        @Persisted(originProperty: "parent") var children: LinkingObjects<Plain>
    }

    final class Indexed: Row {
        override class func compoundIndexes() -> [[String]] { [["number"], ["text"], ["flag"]] }
    }

    final class Compound: Row {
        override class func compoundIndexes() -> [[String]] { [["flag", "number"], ["text", "number"]] }
        override class func propertiesMapping() -> [String: String] { ["number": "n", "text": "t"] }
    }

    struct Record {
        var id: Int
        var number: Int?
        var real: Double?
        var text: String?
        var flag: Bool
        var rank: Int??
        var scores: [Int]
    }

    /// One condition in three forms.
    struct Question<T: Row> {
        var format: String
        var arguments: [Any]
        var query: (Query<T>) -> Query<Bool>
        var holds: (Record) -> Bool
    }

    struct Generator {
        static let numbers: [Int?] = [nil, .min, .max, .max - 1, -1] + Array(0..<12)
        static let reals: [Double?] = [nil, .nan, 0, -0.0, 1.5, -.infinity, .infinity, .leastNonzeroMagnitude]
        static let long = String(repeating: "x", count: 600)
        static let texts: [String?] = [
            nil, "", "a", "ab", "A", "é", "e\u{301}", "日本", "日本語", "a\0b", "' OR", long + "a", long + "b",
        ]

        var random: SeededRandom

        mutating func record(_ id: Int) -> Record {
            Record(
                id: id, number: random.pick(Self.numbers), real: random.pick(Self.reals), text: random.pick(Self.texts),
                flag: random.oneIn(9), rank: random.oneIn(3) ? .none : .some(random.pick(Self.numbers)),
                scores: (0..<random.int(below: 3)).map { _ in random.int(below: 5) })
        }

        mutating func question<T>(depth: Int) -> Question<T> {
            guard depth > 0, !random.oneIn(3) else { return leaf() }
            let (a, b): (Question<T>, Question<T>) = (question(depth: depth - 1), question(depth: depth - 1))
            switch random.int(below: 5) {
            case 0:
                return Question(format: "NOT (\(a.format))", arguments: a.arguments) {
                    !a.query($0)
                } holds: {
                    !a.holds($0)
                }
            case 1, 2:
                return Question(format: "(\(a.format)) OR (\(b.format))", arguments: a.arguments + b.arguments) {
                    a.query($0) || b.query($0)
                } holds: {
                    a.holds($0) || b.holds($0)
                }
            default:
                return Question(format: "(\(a.format)) AND (\(b.format))", arguments: a.arguments + b.arguments) {
                    a.query($0) && b.query($0)
                } holds: {
                    a.holds($0) && b.holds($0)
                }
            }
        }

        private mutating func leaf<T>() -> Question<T> {
            let (number, text, score) = (random.pick(Self.numbers), random.pick(Self.texts), random.int(below: 5))
            let needle = Array((text ?? "").utf8)
            switch random.int(below: 10) {
            case 0, 1: return comparison("number", \T.number, number) { order($0.number, number) }
            case 2: return comparison("text", \T.text, text) { order($0.text, text) }
            case 3:
                let real = random.pick(Self.reals)
                return comparison("real", \T.real, real) { order($0.real, real) }
            case 4: return comparison("tag.rank", \T.tag?.rank, number) { order($0.rank ?? nil, number) }
            case 5:
                let choices = [number, random.pick(Self.numbers)]
                return Question(format: "number IN %@", arguments: [choices]) {
                    $0.number.in(choices)
                } holds: {
                    choices.contains($0.number)
                }
            case 6:
                return Question(format: "text BEGINSWITH %@", arguments: [text as Any]) {
                    $0.text.starts(with: text)
                } holds: {
                    !needle.isEmpty && $0.text?.utf8.starts(with: needle) == true
                }
            case 7:
                return Question(format: "flag == true", arguments: []) {
                    $0.flag
                } holds: {
                    $0.flag
                }
            case 8:
                return Question(format: "ANY scores == %d", arguments: [score]) {
                    $0.scores.contains(score)
                } holds: {
                    $0.scores.contains(score)
                }
            default:
                return Question(format: "scores.@sum > %d", arguments: [score]) {
                    $0.scores.sum > score
                } holds: {
                    $0.scores.reduce(0, +) > score
                }
            }
        }

        private mutating func comparison<T, V: _Persistable>(
            _ name: String, _ path: KeyPath<T, V>, _ value: V, order: @escaping (Record) -> Order
        ) -> Question<T> where V.PersistedType: _QueryOrdered {
            let relations: [(String, (Query<V>, V) -> Query<Bool>, Set<Order>)] = [
                ("==", { $0 == $1 }, [.same, .bothMissing]), ("!=", { $0 != $1 }, [.less, .greater, .unordered]),
                ("<", { $0 < $1 }, [.less]), ("<=", { $0 <= $1 }, [.less, .same]),
                (">", { $0 > $1 }, [.greater]), (">=", { $0 >= $1 }, [.greater, .same]),
            ]
            let (sign, compare, accepted) = relations[random.oneIn(3) ? 0 : random.int(below: 6)]
            return Question(format: "\(name) \(sign) %@", arguments: [value]) {
                compare($0[dynamicMember: path], value)
            } holds: {
                accepted.contains(order($0))
            }
        }
    }

    enum Order { case less, same, greater, bothMissing, unordered }

    static func order<V: Comparable>(_ left: V?, _ right: V?) -> Order {
        guard let left, let right else { return left == nil && right == nil ? .bothMissing : .unordered }
        if left != left || right != right { return left != left && right != right ? .bothMissing : .unordered }
        return left < right ? .less : left == right ? .same : .greater
    }

    static func order(_ left: String?, _ right: String?) -> Order {
        guard let left = left?.utf8, let right = right?.utf8 else { return left == right ? .bothMissing : .unordered }
        return left.elementsEqual(right) ? .same : left.lexicographicallyPrecedes(right) ? .less : .greater
    }

    private func store(_ record: Record, in row: Row) {
        (row.id, row.number, row.real, row.text, row.flag) = (
            record.id, record.number, record.real, record.text, record.flag
        )
        row.tag = record.rank.map { Tag(value: ["rank": $0 as Any]) }
        row.scores.removeAll()
        row.scores.append(objectsIn: record.scores)
    }

    private func check<C: RealmCollection>(_ rows: C, _ records: [Record], _ generator: inout Generator)
    where C.Element: Row {
        for _ in 0..<8 {
            let question: Question<C.Element> = generator.question(depth: 2)
            let comment = Comment(rawValue: "\(C.self) \(question.format) \(question.arguments)")
            let matches = records.filter(question.holds)
            let typed = rows.where(question.query)
            let parsed = rows.filter(NSPredicate(format: question.format, argumentArray: question.arguments))
            #expect(typed.count == matches.count && Array(typed.map(\.id)) == matches.map(\.id), comment)
            #expect(Array(parsed.map(\.id)) == matches.map(\.id), comment)

            let ascending = generator.random.oneIn(2)
            let sorted = matches.sorted { first, second in
                let (low, high) = ascending ? (first.number, second.number) : (second.number, first.number)
                return high != nil && (low == nil || Self.order(low, high) == .less)
            }
            let front = typed.sorted(by: \.number, ascending: ascending).limit(20)
            #expect(Array(front.map(\.id)) == sorted.prefix(20).map(\.id), comment)
        }
    }

    @Test(arguments: 0..<2 as Range<UInt64>) func everyWayOfAskingAgrees(seed: UInt64) throws {
        var generator = Generator(random: SeededRandom(seed: seed))
        let realm = try makeRealm(Plain.self, Indexed.self, Compound.self)
        var records = (0..<560).map { generator.record($0) }
        var rows: [[Row]] = records.map { _ in [Plain(), Indexed(), Compound()] }
        for (record, twins) in zip(records, rows) { for row in twins { store(record, in: row) } }
        let plain = rows.compactMap { $0[0] as? Plain }
        let listed = (0..<60).map { _ in generator.random.int(below: records.count) }
        try realm.write {
            realm.add(rows.joined())
            plain[0].list.append(objectsIn: listed.map { plain[$0] })
            plain[0].set.insert(objectsIn: plain[0].list)
            for row in plain[0].set { row.parent = plain[0] }
        }

        func checkEverything() {
            func lookUp(_ ids: [Int]) -> [Record] { ids.compactMap { id in records.first { $0.id == id } } }
            check(realm.objects(Plain.self), records, &generator)
            check(realm.objects(Indexed.self), records, &generator)
            check(realm.objects(Compound.self), records, &generator)
            check(plain[0].list, lookUp(listed), &generator)
            check(plain[0].set, lookUp(plain[0].set.map(\.id)), &generator)
            check(plain[0].children, lookUp(Set(listed).sorted()), &generator)
        }
        checkEverything()
        try realm.write {
            for _ in 0..<40 {
                let (changed, deleted) = (generator.random.int(below: 500), 1 + generator.random.int(below: 500))
                records[changed] = generator.record(records[changed].id)
                for row in rows[changed] { store(records[changed], in: row) }
                realm.delete(rows.remove(at: deleted))
                records.remove(at: deleted)
            }
            checkEverything()
        }
    }
}
