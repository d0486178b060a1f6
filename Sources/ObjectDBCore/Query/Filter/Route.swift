/// What is known of the values at some point of a path.
struct ElementType {
    var value: ValueType
    /// The class of the objects, if they are links. They may be of its subclasses too.
    var storedClass: StoredClass?
    /// Whether they are the values of the map being queried, so that each has a key.
    var isKeyed: Bool = false
    /// Whether they are links that stand for values of a custom type.
    var linksToValues: Bool = false

    init(_ value: ValueType, of storedClass: StoredClass? = nil, isKeyed: Bool = false) {
        self.value = value
        self.storedClass = storedClass
        self.isKeyed = isKeyed
    }

    init(of column: Column, isKeyed: Bool = false) {
        self.init(column.type.value, of: column.targetClass, isKeyed: isKeyed)
        linksToValues = table != nil && column.table.entity?[property: column.schema.name]?.linksToValues == true
    }

    var table: Table? { storedClass?.table }

    var name: String { storedClass?.name ?? value.description }

    /// Whether a path can go on with `name`, which is a property or a class.
    func knows(_ name: String) -> Bool {
        storedClass?.member(named: name) != nil || table?.storedClass(inPath: name) != nil
    }
}

/// The values that paths can start from while one element is being tested.
struct Scope {
    var element: Value
    /// The element's key, if the source is a map.
    var key: Value = .null
    /// The current element of each enclosing subquery, outermost first.
    var variables: [Value] = []
}

/// A property path checked against a schema: columns in place of names.
struct Route {
    enum Origin: Equatable {
        case element, key
        case variable(Int)
    }

    /// Where a collection is, given the value that the path has reached.
    enum Holder {
        case column(Column)
        case backlinks(Column)
        case allBacklinks(Table)
        /// Inside a value of type `any`.
        case nested
    }

    enum Step {
        case column(Column)
        /// A property of whatever object, or a key of whatever dictionary, a value of type `any` holds.
        case dynamic(String)
        /// The object if it is of a subclass, and otherwise null.
        case cast(StoredClass)
        case count(Holder)
        case key(Holder, String)
        case index(Holder, Int)
        /// The aggregate of all that the inner steps lead to.
        case aggregate(Aggregate, [Step], of: ValueType)
        case elements(Holder)
        case keys(Holder)

        var isToMany: Bool {
            switch self {
            case .elements, .keys: true
            default: false
            }
        }
    }

    let catalog: Catalog
    var origin: Origin = .element
    var steps: [Step] = []
    var type: ElementType
    /// The routes of one filter share it.
    var meter: WorkMeter = WorkMeter()

    var isToMany: Bool { steps.contains(where: \.isToMany) }

    /// The column, if the path is just one property of the element, so that it can be read a chunk at a time.
    var directColumn: Column? {
        if origin == .element, steps.count == 1, case .column(let column) = steps[0] { column } else { nil }
    }

    // MARK: Following

    /// The value at the end of a path that is not to-many, or nil if a link on the way is nil.
    func value(in scope: Scope) -> Value? {
        meter.spend(steps.count)
        return value(from: start(in: scope), along: steps[...])
    }

    func value(from start: Value, along steps: ArraySlice<Step>) -> Value? {
        var value: Value? = start
        for step in steps { value = follow(step, from: value ?? .null) }
        return value
    }

    /// The row that has the property at the end of a path that is not to-many, or nil if a link on the way is nil.
    @inline(__always)
    func owner(from start: Value) -> RowKey? {
        (steps.count == 1 ? start : value(from: start, along: steps.dropLast()))?.target?.key
    }

    /// Every value at the end of the path.
    /// - Parameter keepsRepeats: Without it an object reached twice is followed once, which tames paths round cycles.
    func values(in scope: Scope, keepsRepeats: Bool = true) -> [Value] {
        values(from: start(in: scope), along: steps, keepsRepeats: keepsRepeats)
    }

    private func start(in scope: Scope) -> Value {
        switch origin {
        case .element: scope.element
        case .key: scope.key
        case .variable(let depth): scope.variables[depth]
        }
    }

    private func values(from start: Value, along steps: [Step], keepsRepeats: Bool) -> [Value] {
        guard meter.spend(steps.count) else { return [] }
        var values = [start]
        for step in steps where !values.isEmpty {
            if !keepsRepeats, step.isToMany, values.count > 1 { values = Array(Set(values)) }
            guard step.isToMany || meter.hasLimit else {
                meter.spend(values.count)
                values = values.map { follow(step, from: $0) ?? .null }
                continue
            }
            var next: [Value] = []
            for value in values {
                guard append(step, from: value, to: &next) else { return [] }
            }
            values = next
        }
        return values
    }

    /// - Returns: Whether the meter allows more work.
    private func append(_ step: Step, from value: Value, to values: inout [Value]) -> Bool {
        let before = values.count
        switch step {
        case .elements(let holder): values += elements(of: holder, from: value)
        case .keys(let holder): values += map(holder, from: value)?.keys ?? []
        default: values.append(follow(step, from: value) ?? .null)
        }
        guard meter.hasLimit else { return meter.spend(max(1, values.count - before)) }
        return before == values.count ? meter.spend(1) : values[before...].allSatisfy { meter.spend(on: $0) }
    }

    private func follow(_ step: Step, from value: Value) -> Value? {
        switch step {
        case .column(let column): return value.target.map { column.value(at: $0.key) }
        case .cast(let subclass): return value.target.map { subclass.includes($0.key) ? value : .null }
        case .dynamic(let name):
            if let map = map(.nested, from: value) { return map.value(forKey: name) ?? .null }
            guard let row = value.target,
                case .column(let column)? = catalog.table(row.table)?.storedClass(at: row.key).member(named: name),
                !column.type.isCollection
            else { return nil }
            return column.value(at: row.key)
        case .count(.nested): return collection(.nested, from: value).map { .int(Int64($0.count)) } ?? .null
        case .count(let holder): return .int(Int64(count(of: holder, from: value)))
        case .key(let holder, let key): return map(holder, from: value)?.value(forKey: key) ?? .null
        case .index(let holder, let index):
            guard let list = collection(holder, from: value), list.column.type.shape == .list else { return .null }
            let position = index < 0 ? list.count + index : index
            return (0..<list.count).contains(position) ? list[position] : .null
        case .aggregate(let kind, let inner, let type):
            var accumulator = Accumulator(kind, of: type)
            for value in values(from: value, along: inner, keepsRepeats: true) { accumulator.add(value) }
            return accumulator.result
        case .elements, .keys: return nil
        }
    }

    func collection(_ holder: Holder, from value: Value) -> StoredCollection? {
        guard let row = value.target else { return nil }
        switch holder {
        case .column(let column): return column.collection(at: row.key)
        case .nested:
            guard let table = catalog.table(row.table), table.isNestedCollection else { return nil }
            return table.columns[0].collection(at: row.key)
        case .backlinks, .allBacklinks: return nil
        }
    }

    private func map(_ holder: Holder, from value: Value) -> StoredCollection? {
        collection(holder, from: value).flatMap { $0.column.type.shape == .map ? $0 : nil }
    }

    private func count(of holder: Holder, from value: Value) -> Int {
        guard let row = value.target else { return 0 }
        return switch holder {
        case .column, .nested: collection(holder, from: value)?.count ?? 0
        case .backlinks(let column): column.backlinks?.count(of: row) ?? 0
        case .allBacklinks(let table): table.incomingColumns.reduce(0) { $0 + ($1.backlinks?.count(of: row) ?? 0) }
        }
    }

    private func elements(of holder: Holder, from value: Value) -> [Value] {
        guard let row = value.target else { return [] }
        return switch holder {
        case .column, .nested: collection(holder, from: value)?.elements ?? []
        case .backlinks(let column): column.objects(linkingTo: row)
        case .allBacklinks(let table): table.incomingColumns.flatMap { $0.objects(linkingTo: row) }
        }
    }
}

extension [Route.Step] {
    /// How many collections the steps go through, inside aggregates too.
    var collectionCount: Int {
        reduce(0) { count, step in
            if case .aggregate(_, let inner, _) = step {
                count + inner.collectionCount
            } else {
                count + (step.isToMany ? 1 : 0)
            }
        }
    }
}

extension Column {
    /// The objects that link to `target` through this column, in creation order, once for each link.
    func objects(linkingTo target: RowID) -> [Value] {
        (backlinks?.sources(of: target) ?? []).flatMap { source in
            repeatElement(Value.link(RowID(table: table.id, key: source.row)), count: source.count)
        }
    }
}
