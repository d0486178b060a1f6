import ObjectDBCore

/// The answer to a query on an unmanaged collection, which is worked out at once and stays as it is.
///
/// There is no schema to check a query against, so a mistake in it traps only when an element meets it.
final class UnmanagedResults<Element: RealmCollectionValue> {
    /// Gives the positions of the elements to keep, in their new order.
    private typealias Arrangement = ([Subject]) throws(DatabaseError) -> [Int]

    let elements: [Element]
    /// The elements that passed the filters. A later filter starts from these, since it runs before any arrangement.
    private let candidates: [Element]
    private let arrangements: [Arrangement]

    convenience init(_ elements: [Element]) {
        self.init(elements, arrangedBy: [])
    }

    private init(_ candidates: [Element], arrangedBy arrangements: [Arrangement]) {
        elements = arrangements.reduce(candidates) { elements, arrangement in
            let reader = SubjectReader(objects: ObjectNumbering())
            let subjects = elements.map(reader.subject(forElement:))
            return Self.trappingMistakes { () throws(DatabaseError) in try arrangement(subjects) }.map { elements[$0] }
        }
        self.candidates = candidates
        self.arrangements = arrangements
    }

    func refined(by refinement: Refinement) -> UnmanagedResults {
        switch refinement {
        case .filter(let makeCondition):
            return UnmanagedResults(candidates.filter(Self.test(for: makeCondition)), arrangedBy: arrangements)
        case .sort(let keys):
            return adding { subjects throws(DatabaseError) in try subjects.positions(sortedBy: keys) }
        case .distinct(let paths):
            return adding { subjects throws(DatabaseError) in try subjects.positions(distinctBy: paths) }
        case .limit(let limit, let offset):
            let window = Selection.window(limit: limit, offset: offset)
            return UnmanagedResults(Array(elements[window.clamped(to: elements.indices)]))
        }
    }

    /// Tells whether an element meets a condition.
    static func test(for makeCondition: Refinement.MakeCondition) -> (Element) -> Bool {
        let reader = SubjectReader(objects: ObjectNumbering())
        let condition = trappingMistakes { () throws(DatabaseError) in try makeCondition(reader.value(for:)) }
        return { element in
            trappingMistakes { () throws(DatabaseError) in
                try condition.evaluate(on: reader.subject(forElement: element))
            }
        }
    }

    private func adding(_ arrangement: @escaping Arrangement) -> UnmanagedResults {
        UnmanagedResults(candidates, arrangedBy: arrangements + [arrangement])
    }

    private static func trappingMistakes<Result>(_ body: () throws(DatabaseError) -> Result) -> Result {
        do {
            return try body()
        } catch {
            trap("Cannot query an unmanaged collection of \(Element.self). \(error.message)")
        }
    }
}
