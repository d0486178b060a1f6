extension Route {
    /// Checks `path` against the schema, starting from values of type `start`. A collection stands for its elements.
    init(_ path: PropertyPath, from start: ElementType, origin: Origin = .element, in catalog: Catalog)
        throws(DatabaseError)
    {
        var builder = RouteBuilder(path: path, route: Route(catalog: catalog, origin: origin, type: start))
        self = try builder.build()
    }
}

private struct RouteBuilder {
    let path: PropertyPath
    var route: Route
    /// The collection just named. What comes next decides how it is read.
    var open: (holder: Route.Holder, shape: ColumnType.Shape)?
    /// The aggregate being taken, and the first step that it covers.
    var aggregate: (kind: Aggregate, start: Int)?

    mutating func build() throws(DatabaseError) -> Route {
        for step in path.steps { try add(step) }
        try enterCollection()
        guard let (kind, start) = aggregate else { return route }
        guard let result = Accumulator.resultType(of: kind, over: route.type.value) else {
            throw fault("\(PropertyPath.Step.aggregate(kind)) does not apply to values of type \(route.type.name)")
        }
        route.steps[start...] = [.aggregate(kind, Array(route.steps[start...]), of: route.type.value)]
        route.type = ElementType(result)
        return route
    }

    private mutating func add(_ step: PropertyPath.Step) throws(DatabaseError) {
        switch step {
        case .property(let name):
            try enterCollection()
            try addProperty(name)
        case .backlinks(let className, let property):
            try enterCollection()
            guard let table = route.type.table,
                case .column(let column)? = route.catalog.storedClass(named: className)?.member(named: property),
                table.incomingColumns.contains(where: { $0 === column })
            else { throw fault("'\(className).\(property)' is not a link to '\(route.type.name)'") }
            let declarer = column.declaringClass.name
            guard declarer == className else {
                throw fault("'\(property)' is a link of any '\(declarer)', so name that")
            }
            add(.backlinks(column))
        case .allBacklinks:
            try enterCollection()
            guard let table = route.type.table else { throw fault("only objects have @links") }
            open = (.allBacklinks(table), .set)
        case .keys where route.type.isKeyed && open == nil:
            route.origin = .key
            route.type = ElementType(.string)
        case .values where route.type.isKeyed && open == nil: route.type.isKeyed = false
        case .aggregate(let kind): try addAggregate(kind)
        case .count: append(.count(try takeCollection(for: step)), giving: ElementType(.int))
        case .keys: append(.keys(try takeCollection(.map, for: step)), giving: ElementType(.string))
        case .values: append(.elements(try takeCollection(.map, for: step)))
        case .everyElement: append(.elements(try takeCollection(for: step)))
        case .key(let key): append(.key(try takeCollection(.map, for: step), key))
        case .index(let index): append(.index(try takeCollection(.list, for: step), index))
        }
    }

    private mutating func addProperty(_ name: String) throws(DatabaseError) {
        if route.type.value == .any { return append(.dynamic(name)) }
        if let member = route.type.storedClass?.member(named: name) { return add(member) }
        guard let current = route.type.storedClass, let wanted = current.table.storedClass(inPath: name) else {
            throw fault("'\(route.type.name)' has no property '\(name)'")
        }
        if !current.isKind(of: wanted) { append(.cast(wanted), giving: ElementType(.link, of: wanted)) }
    }

    private mutating func add(_ member: Table.Member) {
        switch member {
        case .column(let column):
            // Other classes have null there anyway, and without the cast the column can be scanned or looked up.
            if case .cast(let subclass)? = route.steps.last, column.declaringClass == subclass {
                route.steps.removeLast()
            }
            route.type = ElementType(of: column)
            if column.type.isCollection { open = (.column(column), column.type.shape) } else { append(.column(column)) }
        case .backlinks(let column):
            route.type = ElementType(.link, of: column.declaringClass)
            open = (.backlinks(column), .set)
        }
    }

    private mutating func addAggregate(_ kind: Aggregate) throws(DatabaseError) {
        guard aggregate == nil else { throw fault("a path may have only one aggregate") }
        // A property of objects is aggregated over the whole path, while each collection of plain values has its own.
        let coversPath = route.isToMany && (open == nil || route.type.value == .link)
        aggregate = (kind, coversPath ? 0 : route.steps.count)
        // `items.price.@sum` means `items.@sum.price`.
        if coversPath, open == nil { return }
        if open == nil { open = (try takeCollection(for: .aggregate(kind)), .list) }
        try enterCollection()
    }

    private mutating func append(_ step: Route.Step, giving type: ElementType? = nil) {
        route.steps.append(step)
        route.type = type ?? route.type
        route.type.isKeyed = false
    }

    private mutating func enterCollection() throws(DatabaseError) {
        guard let holder = open?.holder else { return }
        if case .allBacklinks = holder {
            throw fault("@links must be followed by @count, or by a class and a property")
        }
        open = nil
        append(.elements(holder))
    }

    private mutating func takeCollection(
        _ shape: ColumnType.Shape? = nil, for step: PropertyPath.Step
    ) throws(DatabaseError) -> Route.Holder {
        defer { open = nil }
        if open == nil, route.type.value == .any { return .nested }
        guard let open, shape == nil || shape == open.shape else {
            throw fault("\(step) must follow a \(shape?.rawValue ?? "collection")")
        }
        if case .allBacklinks = open.holder, step != .count { try enterCollection() }
        return open.holder
    }

    private func fault(_ cause: String) -> DatabaseError {
        DatabaseError(.invalidQuery, "The key path '\(path)' is not valid: \(cause).")
    }
}
