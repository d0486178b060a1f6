/// A query on one session: immutable, and checked as it is built.
package struct Selection {
    package enum Source {
        case table(Table)
        /// A list, a set, or the values of a map.
        case collection(StoredCollection)
        /// The objects that link to a row through a column, once for each link.
        case backlinks(Column, to: RowID)
    }

    /// Filters, then sorts and distincts in the order they were called, then perhaps a limit, which ends the stage.
    struct Stage {
        enum Arrangement {
            case sort(Ordering)
            case distinct(Ordering)
        }

        fileprivate(set) var filters: [Filter] = []
        fileprivate(set) var arrangements: [Arrangement] = []
        fileprivate(set) var window: Range<Int>?
    }

    /// A call that built the selection, by names alone, so that it can be made again on another session.
    enum Call {
        case filter(Condition)
        case sort([SortKey])
        case distinct([PropertyPath])
        case limit(Int, offset: Int)
    }

    package let source: Source
    package let catalog: Catalog
    /// The class that a table's rows are narrowed to, by the first filter.
    private(set) var subclass: StoredClass?
    /// Never empty.
    private(set) var stages: [Stage] = [Stage()]
    private(set) var calls: [Call] = []

    package init(_ source: Source) {
        self.source = source
        catalog = source.table.catalog
    }

    /// The objects of a class, and those of its subclasses.
    package init(_ storedClass: StoredClass) {
        self.init(.table(storedClass.table))
        guard !storedClass.isRoot else { return }
        subclass = storedClass
        do { stages[0].filters = [try Filter(keeping: storedClass)] } catch { trap(error.message) }
    }

    /// The class of the elements, if they are objects of one class and its subclasses.
    package var elementClass: StoredClass? { elementType.storedClass }

    var elementType: ElementType {
        switch source {
        case .table(let table): ElementType(.link, of: subclass ?? table.rootClass)
        case .collection(let collection):
            ElementType(of: collection.column, isKeyed: collection.column.type.shape == .map)
        case .backlinks(let column, _): ElementType(.link, of: column.declaringClass)
        }
    }

    /// Throws if the condition has a name or a type that does not fit the schema.
    package func filtered(by condition: Condition) throws(DatabaseError) -> Selection {
        let filter = try FilterCompiler.compile(condition, over: elementType, in: catalog, isUntrusted: false)
        return adding(.filter(condition)) { $0.filters.append(filter) }
    }

    /// Parses text from an untrusted source into a condition that suits this selection.
    ///
    /// Its cost depends on the data too, so filter by it and call ``checkingWork()``.
    /// Every error gives a position, those that concern the schema included.
    package func condition(fromUntrusted format: String, arguments: [Operand]) throws(DatabaseError) -> Condition {
        try Condition(format: format, arguments: arguments) { comparison throws(DatabaseError) in
            _ = try FilterCompiler.compile(comparison, over: elementType, in: catalog, isUntrusted: true)
        }
    }

    /// This selection's elements, such that a later filter picks among them, and does not run before a distinct.
    package var settled: Selection {
        let hasDistinct = stages[stages.count - 1].arrangements.contains {
            if case .distinct = $0 { true } else { false }
        }
        return hasDistinct ? limited(to: .max) : self
    }

    /// A stable sort, so the order so far breaks its ties.
    package func sorted(by keys: [SortKey]) throws(DatabaseError) -> Selection {
        guard !keys.isEmpty else { return self }
        let ordering = try Ordering(keys, over: elementType, in: catalog, verb: "sort")
        return adding(.sort(keys)) { stage in
            guard case .sort(let earlier)? = stage.arrangements.last else {
                return stage.arrangements.append(.sort(ordering))
            }
            stage.arrangements[stage.arrangements.count - 1] = .sort(ordering.then(earlier))
        }
    }

    package func distinct(by paths: [PropertyPath]) throws(DatabaseError) -> Selection {
        guard !paths.isEmpty else { return self }
        let keys = paths.map { SortKey($0) }
        let ordering = try Ordering(keys, over: elementType, in: catalog, verb: "distinguish")
        return adding(.distinct(paths)) { $0.arrangements.append(.distinct(ordering)) }
    }

    /// Whatever is chained after this applies to the limited elements.
    package func limited(to limit: Int, offset: Int = 0) -> Selection {
        adding(.limit(limit, offset: offset)) { $0.window = Self.window(limit: limit, offset: offset) }
    }

    /// The positions that a limit keeps. It traps if either number is negative.
    package static func window(limit: Int, offset: Int) -> Range<Int> {
        guard limit >= 0, offset >= 0 else { trap("A limit (\(limit)) and its offset (\(offset)) cannot be negative.") }
        return offset..<offset + min(limit, .max - offset)
    }

    /// The stages for a question that does not depend on order.
    var stagesWithoutFinalSort: [Stage] {
        guard stages.last?.window == nil, case .sort? = stages.last?.arrangements.last else { return stages }
        var stages = stages
        stages[stages.count - 1].arrangements.removeLast()
        return stages
    }

    /// The stages that give all the elements which the last stage's last filter may ever be asked about.
    var stagesBeforeLastFilter: [Stage] {
        stages.dropLast() + [Stage(filters: stages[stages.count - 1].filters.dropLast())]
    }

    private func adding(_ call: Call, _ edit: (inout Stage) -> Void) -> Selection {
        var selection = self
        selection.calls.append(call)
        if stages.last?.window != nil { selection.stages.append(Stage()) }
        edit(&selection.stages[selection.stages.count - 1])
        return selection
    }
}

extension Selection.Source {
    /// The table that holds the rows, the collection or the links.
    var table: Table {
        switch self {
        case .table(let table): table
        case .collection(let collection): collection.column.table
        case .backlinks(let column, _): column.table
        }
    }
}
