import ObjectDBCore

/// How the objects of a migration's two Realms reach their properties.
///
/// Columns come, go and change their names while a block runs, so it is the engine that says what a name means.
final class MigrationAccess {
    /// What a name meant, kept because a block uses the same few names on every object. Only for plain values.
    private final class ResolvedName {
        let binding: ClassBinding
        let name: String
        let column: Column
        let type: ValueType

        init(_ binding: ClassBinding, _ name: String, _ column: Column) {
            self.binding = binding
            self.name = name
            self.column = column
            type = column.type.value
        }
    }

    let migrator: Migrator
    /// It lasts while the block runs, and every way in here checks that first.
    private unowned let newRealm: RealmInstance
    private var resolvedNames: [ResolvedName] = []

    init(migrator: Migrator, newRealm: RealmInstance) {
        self.migrator = migrator
        self.newRealm = newRealm
    }

    /// Call when the schema has changed.
    func forgetNames() {
        resolvedNames.removeAll()
        newRealm.forgetBindings()
    }

    func value(named name: String, of binding: ClassBinding, at row: RowKey) -> Any? {
        use(name, of: binding, at: row) { () throws(DatabaseError) in
            if let known = resolvedName(name, of: binding) { return _Datum(known.column.value(at: row)).untyped }
            if case .backlinks(let origin)? = binding.storedClass.member(named: name) {
                let selection = Selection(.backlinks(origin, to: RowID(table: binding.table.id, key: row)))
                return Results<DynamicObject>(ManagedCollection(selection, in: binding.realm, isDynamic: true))
            }
            let column = try migrator.column(toRead: name, of: binding.storedClass)
            remember(name, of: binding, to: column)
            let datum = datum(in: column, of: binding, at: row)
            return column.type.isCollection ? column.type.dynamicType._from(datum) : datum.untyped
        }
    }

    func setValue(_ value: Any?, named name: String, of binding: ClassBinding, at row: RowKey) {
        let _ = use(name, of: binding, at: row) { () throws(DatabaseError) in
            guard binding.realm === newRealm else {
                trap("'\(binding.info.name).\(name)' cannot be set on an old object. Set it on the new one.")
            }
            let datum = _Datum(optional: value)
            if let scalar = datum.scalar, let known = resolvedName(name, of: binding) {
                return try known.column.set(scalar.coerced(to: known.type), at: row)
            }
            if let column = try set(datum, named: name, in: binding.table, at: row) {
                remember(name, of: binding, to: column)
            }
            return ()
        }
    }

    /// The collection called `name`. On a new object, an unknown name gets one that is held.
    func collection(named name: String, shape: ColumnType.Shape, of binding: ClassBinding, at row: RowKey)
        -> ManagedCollection?
    {
        use(name, of: binding, at: row) { () throws(DatabaseError) in
            if binding.realm === newRealm, migrator.isUnset(name, of: binding.table, at: row) {
                try set(
                    shape == .map ? _Datum(entries: []) : _Datum(elements: []), named: name, in: binding.table, at: row)
            }
            let column = try migrator.column(toRead: name, of: binding.storedClass)
            guard column.type.value == .any || column.type.shape == shape else {
                throw DatabaseError(
                    .migration,
                    "'\(column.qualifiedName)' is of type \(column.type), not a \(shape). Use the subscript."
                )
            }
            return datum(in: column, of: binding, at: row).managed
        }
    }

    /// - Returns: The column that took the value, unless the value is held.
    @discardableResult
    func set(_ datum: _Datum, named name: String, in table: Table, at row: RowKey) throws(DatabaseError) -> Column? {
        guard let column = migrator.column(toSet: name, of: table, at: row) else {
            let columnCount = table.columns.count
            try migrator.hold(try Contents(datum, linking: sameRow), as: name, of: table, at: row)
            if table.columns.count != columnCount { forgetNames() }
            return nil
        }
        var writer = ObjectWriter(realm: newRealm)
        try writer.assign(datum, to: column, at: row)
        let typed = newRealm.binding(for: table.storedClass(at: row))
        if let position = typed.columns.firstIndex(where: { $0 === column }) {
            try typed.info.checkThatItReads(datum, at: position)
        }
        return column
    }

    /// An old object may answer from a column of the new one, which may have been deleted.
    func datum(in column: Column, of binding: ClassBinding, at row: RowKey) -> _Datum {
        let realm = column.table === binding.table ? binding.realm : newRealm
        let epoch = realm.session.rollbackCount
        guard column.table.contains(row) else {
            return column.type.isCollection ? _Datum(elements: []) : _Datum(column.type.zero)
        }
        guard column.type.isCollection else {
            return realm.datum(for: column.value(at: row), dynamic: true, epoch: epoch)
        }
        let selection = Selection(.collection(column.collection(at: row)))
        return _Datum(managed: ManagedCollection(selection, in: realm, isDynamic: true, epoch: epoch))
    }

    /// Runs `body` on a property of a live object. An error makes the migration fail, and gives nil.
    @inline(__always)
    private func use<Result>(
        _ name: String, of binding: ClassBinding, at row: RowKey, _ body: () throws(DatabaseError) -> Result?
    ) -> Result? {
        migrator.checkThatItRuns()
        let result = newRealm.change("'\(binding.info.name).\(name)'") { () throws(DatabaseError) in
            if binding.table.contains(row) { return try body() }
            guard migrator.new.store.failure == nil else { return nil }
            trap("'\(binding.info.name).\(name)' was used, but its object was deleted. Check isInvalidated first.")
        }
        return result ?? nil
    }

    // MARK: Resolved names

    @inline(__always)
    private func resolvedName(_ name: String, of binding: ClassBinding) -> ResolvedName? {
        resolvedNames.first { $0.binding === binding && $0.name == name }
    }

    /// There is none to a column whose values must be checked against a narrower type, or noted by the engine.
    private func remember(_ name: String, of binding: ClassBinding, to column: Column) {
        guard column.table === binding.table, column.type.isPlain, resolvedName(name, of: binding) == nil else {
            return
        }
        if binding.realm === newRealm {
            let typed = newRealm.binding(for: binding.storedClass)
            guard migrator.isSettled(column), let position = typed.columns.firstIndex(where: { $0 === column }),
                typed.info.properties[position].narrowType == nil
            else { return }
        }
        // A search must stay cheaper than asking the engine.
        if resolvedNames.count == 64 { resolvedNames.removeAll() }
        resolvedNames.append(ResolvedName(binding, name, column))
    }
}

extension Migrator {
    func checkThatItRuns() {
        if !isRunning {
            trap("A migration, or one of its objects, was used after its block returned. Copy the values out.")
        }
    }
}
