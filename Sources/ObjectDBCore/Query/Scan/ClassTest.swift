/// A test of whether rows are of a class or of one of its subclasses, run on the class column.
final class ClassTest {
    private let wanted: StoredClass
    /// Another program can add a subclass while a query lives, so the test is for one state of the hierarchy.
    private var known: (hierarchy: Hierarchy, test: ColumnTest)?

    /// - Parameter wanted: A class that is not a root.
    init(_ wanted: StoredClass) {
        self.wanted = wanted
    }

    func matches(row: RowKey) -> Bool { test?.matches(row: row) == true }

    func matchingSlots(among candidates: SlotMask, inChunk number: Chunk.Number) -> SlotMask {
        test?.matchingSlots(among: candidates, inChunk: number) ?? SlotMask()
    }

    private var test: ColumnTest? {
        guard let hierarchy = wanted.table.hierarchy else { return nil }
        if known?.hierarchy !== hierarchy {
            let marks = try? ValueTest(.in, wanted.family.map(\.mark), options: [], nilOrder: .unordered)
            known = marks.map { (hierarchy, ColumnTest(hierarchy.column, $0)) }
        }
        return known?.test
    }
}

extension Filter {
    /// The filter that leaves the objects of a subclass, of all the rows of its table.
    convenience init(keeping subclass: StoredClass) throws(DatabaseError) {
        let path = PropertyPath([.property(subclass.name)])
        self.init(try Decision(.comparison(Comparison(.path(path), .notEqual, .value(.null)))), meter: WorkMeter())
        tests = [.kind(ClassTest(subclass))]
    }
}
