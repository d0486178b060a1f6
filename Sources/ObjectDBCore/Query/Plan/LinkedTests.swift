/// Tests of the objects at the end of some links, which the reverse indexes can trace back to the rows that pass.
struct LinkedTests {
    /// The columns that lead from the row to the objects. Never empty.
    let links: [Column]
    let target: Table
    private(set) var tests: [ColumnTest]

    /// Whether a row leads to one object at most, so that all its tests are of the same one.
    var isToOne: Bool { !links.contains(where: \.isCollection) }

    /// Nil unless a row passes only if it leads to an object that does.
    init?(_ test: Filter.Test) {
        guard case .constant(let route, let quantifier, let test) = test, route.origin == .element,
            quantifier == .any || quantifier == .all && !route.isToMany,
            case .column(let last)? = route.steps.last,
            // A path through a nil link reads as nil, and no index has such rows.
            !test.matches(.null)
        else { return nil }
        links = route.steps.dropLast().compactMap { step in
            switch step {
            case .column(let link), .elements(.column(let link)): link.target == nil ? nil : link
            default: nil
            }
        }
        guard !links.isEmpty, links.count == route.steps.count - 1, last.mayHaveIndex else { return nil }
        target = last.table
        tests = [ColumnTest(last, test)]
    }

    /// Takes in the tests of `other`, if they are of the same object.
    mutating func absorb(_ other: LinkedTests) -> Bool {
        guard isToOne, links.elementsEqual(other.links, by: ===) else { return false }
        tests += other.tests
        return true
    }
}

extension Column {
    /// Whether it is part of an index, or is a link, whose backlinks serve as one.
    var mayHaveIndex: Bool { !indexes.isEmpty || target != nil }
}
