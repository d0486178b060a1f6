/// What a filter or an ordering reads, so that a live query can tell which changes concern it.
struct Footprint {
    /// Each path from the element to a column that is read. Every member on the way is read too.
    private(set) var paths: [[Table.Member]] = []
    /// Whether it also reads inside values of type `any`, or every backlink, which no path can describe.
    fileprivate(set) var isOpenEnded: Bool = false

    /// - Parameter prefix: The path to where the route starts.
    /// - Returns: The path to where it ends.
    @discardableResult
    @inline(never)
    mutating func add(_ route: Route, after prefix: [Table.Member] = []) -> [Table.Member] {
        let path = prefix + members(along: route.steps)
        if !path.isEmpty { paths.append(path) }
        return path
    }

    fileprivate mutating func add(_ column: Column) {
        paths.append([.column(column)])
    }

    /// Adds all that is read to compare the embedded objects at the end of `path` by their members.
    @inline(never)
    fileprivate mutating func addContents(of table: Table?, after path: [Table.Member], inside owners: [Table] = []) {
        guard let table, table.isEmbedded else { return }
        guard !owners.contains(where: { $0 === table }) else {
            isOpenEnded = true
            return
        }
        for column in table.columns {
            let member = path + [.column(column)]
            paths.append(member)
            if column.type.value == .any { isOpenEnded = true }
            addContents(of: column.target, after: member, inside: owners + [table])
        }
    }

    private mutating func members(along steps: [Route.Step]) -> [Table.Member] {
        var members: [Table.Member] = []
        for step in steps {
            switch step {
            case .column(let column): members.append(.column(column))
            case .cast: break
            case .dynamic: isOpenEnded = true
            case .aggregate(_, let inner, _): members += self.members(along: inner)
            case .count(let holder), .key(let holder, _), .index(let holder, _), .elements(let holder),
                .keys(let holder):
                switch holder {
                case .column(let column): members.append(.column(column))
                case .backlinks(let column): members.append(.backlinks(column))
                case .allBacklinks, .nested: isOpenEnded = true
                }
            }
        }
        return members
    }
}

extension Filter {
    @_optimize(size)
    var footprint: Footprint {
        var footprint = Footprint()
        var pending: [(filter: Filter, variables: [[Table.Member]])] = [(self, [])]
        while let (filter, variables) = pending.popLast() {
            @discardableResult
            func add(_ route: Route) -> [Table.Member] {
                guard case .variable(let depth) = route.origin else { return footprint.add(route) }
                return footprint.add(route, after: variables[depth])
            }
            func addContents(of route: Route) {
                let path = add(route)
                footprint.addContents(of: route.type.table, after: path)
                if route.type.value == .any { footprint.isOpenEnded = true }
            }
            for test in filter.tests {
                switch test {
                case .column(let test): footprint.add(test.column)
                // An object keeps its class for life.
                case .kind: break
                case .constant(let route, _, _): add(route)
                case .nested(let comparison):
                    add(comparison.route)
                    footprint.isOpenEnded = true
                case .members(let comparison): addContents(of: comparison.route)
                case .region(let comparison): addContents(of: comparison.route)
                case .paths(let comparison):
                    for route in [comparison.left, comparison.right] {
                        if comparison.comparesContents { addContents(of: route) } else { add(route) }
                    }
                case .subquery(let comparison):
                    if let route = comparison.path { add(route) }
                    for subquery in comparison.subqueries {
                        pending.append((subquery.filter, variables + [add(subquery.collection)]))
                    }
                }
            }
        }
        return footprint
    }
}
