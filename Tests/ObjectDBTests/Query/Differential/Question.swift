import ObjectDB
import TestSupport

/// A row of the array model.
final class ArrayRow {
    let id: Int
    var cells: [ArrayCell]
    var values: [ArrayCell] = []
    weak var next: ArrayRow?
    var list: [ArrayRow] = []

    init(id: Int, cells: [ArrayCell]) {
        self.id = id
        self.cells = cells
    }
}

/// One condition as a predicate string, as a typed query and as a test of the array model.
struct Question<T> {
    var format: String
    var arguments: [Any] = []
    var query: (Query<T>) -> Query<Bool>
    var holds: (ArrayRow) -> Bool

    var negated: Question {
        Question(format: "NOT (\(format))", arguments: arguments, query: { !query($0) }, holds: { !holds($0) })
    }

    func and(_ other: Question) -> Question {
        Question(
            format: "(\(format)) AND (\(other.format))", arguments: arguments + other.arguments,
            query: { query($0) && other.query($0) }, holds: { holds($0) && other.holds($0) })
    }

    func or(_ other: Question) -> Question {
        Question(
            format: "(\(format)) OR (\(other.format))", arguments: arguments + other.arguments,
            query: { query($0) || other.query($0) }, holds: { holds($0) || other.holds($0) })
    }
}

extension ColumnKind {
    /// A random comparison of a path with constants.
    /// - Parameter cells: What the path leads to. The comparison holds if any of them passes.
    func question<T>(
        about name: String, using random: inout SeededRandom, path: @escaping (Query<T>) -> Query<V>,
        cells read: @escaping (ArrayRow) -> [ArrayCell]
    ) -> Question<T> {
        if random.oneIn(6) {
            let choices = (0..<random.pick([0, 2, 10])).map { _ in random.int(below: values.count) }
            let (wanted, ranks) = (choices.map { values[$0] }, choices.map { cells[$0].rank })
            return Question(
                format: "\(name) IN %@", arguments: [wanted], query: { path($0).in(wanted) },
                holds: { read($0).contains { ranks.contains($0.rank) } })
        }
        let choice = random.int(below: values.count)
        let (value, cell) = (values[choice], cells[choice])
        let relation = random.oneIn(3) ? relations[0] : random.pick(relations)
        return Question(
            format: "\(name) \(relation.sign) %@", arguments: [value], query: { relation.query(path($0), value) },
            holds: { read($0).contains { relation.holds($0, cell) } })
    }
}
