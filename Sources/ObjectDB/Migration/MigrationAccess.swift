import ObjectDBCore

/// How the objects of a migration's two Realms reach their properties.
///
/// Columns come, go and change their names while a block runs, so these objects ask the engine for each name.
struct MigrationAccess {
    let migrator: Migrator
    /// It lasts while the block runs, and nothing here is used afterwards.
    unowned let newRealm: RealmInstance

    func value(named name: String, of handle: ObjectHandle) -> Any? {
        if case .backlinks? = handle.binding.table.members[name],
            let position: Int = handle.binding.info.position(of: name)
        {
            return use(handle, name) { Results<DynamicObject>(handle.collection(at: position)) }
        }
        let found: Column? = use(handle, name) { () throws(DatabaseError) in
            try migrator.column(toRead: name, of: handle.binding.table)
        }
        guard let column: Column = found else { return nil }
        if column.type.isCollection { return column.type.dynamicType._from(datum(in: column, of: handle)) }
        return datum(in: column, of: handle).untyped
    }

    func setValue(_ value: Any?, named name: String, of handle: ObjectHandle) {
        use(handle, name) { () throws(DatabaseError) in
            guard handle.realm === newRealm else {
                trap("'\(handle.binding.info.name).\(name)' cannot be set on an old object. Set it on the new one.")
            }
            try set(_Datum(any: value), named: name, in: handle.binding.table, at: handle.row)
        }
    }

    /// The collection of objects called `name`. On a new object, an unknown name gets one that is held.
    func collection(named name: String, shape: ColumnType.Shape, of handle: ObjectHandle) -> ManagedCollection? {
        let table: Table = handle.binding.table
        let found: ManagedCollection?? = use(handle, name) { () throws(DatabaseError) in
            if handle.realm === newRealm, migrator.isUnset(name, of: table, at: handle.row) {
                try set(
                    shape == .map ? _Datum(entries: []) : _Datum(elements: []), named: name, in: table, at: handle.row)
            }
            let column: Column = try migrator.column(toRead: name, of: table)
            guard column.type.value == .any || column.type.value == .link && column.type.shape == shape else {
                throw DatabaseError(
                    .migration,
                    "'\(column.qualifiedName)' is of type \(column.type), not a \(shape) of objects. Use the subscript."
                )
            }
            return datum(in: column, of: handle).managed
        }
        return found ?? nil
    }

    private func set(_ datum: _Datum, named name: String, in table: Table, at row: RowKey) throws(DatabaseError) {
        guard let column: Column = migrator.column(toSet: name, of: table, at: row) else {
            let columnCount: Int = table.columns.count
            try migrator.hold(try Contents(datum, linking: sameRow), as: name, of: table, at: row)
            if table.columns.count != columnCount { newRealm.forgetBindings() }
            return
        }
        guard let scalar: Value = datum.scalar, !column.type.isCollection else {
            var writer: ObjectWriter = ObjectWriter(realm: newRealm)
            return try writer.assign(datum, to: column, at: row)
        }
        let value: Value = scalar.coerced(to: column.type.value)
        try column.set(value, at: row)
        let binding: ClassBinding = newRealm.binding(for: table)
        if let position: Int = binding.columns.firstIndex(where: { $0 === column }) {
            try binding.checkThatItReads(value, at: position)
        }
    }

    /// Runs `body` on a property of a live object. An error dooms the migration, and gives nil.
    @discardableResult
    private func use<Result>(_ handle: ObjectHandle, _ name: String, _ body: () throws(DatabaseError) -> Result)
        -> Result?
    {
        migrator.checkThatItRuns()
        let result: Result?? = newRealm.change("'\(handle.binding.info.name).\(name)'") { () throws(DatabaseError) in
            if handle.isLive { return try body() }
            guard migrator.new.store.failure == nil else { return nil }
            trap(
                "'\(handle.binding.info.name).\(name)' was used, but its object was deleted. Check isInvalidated first."
            )
        }
        return result ?? nil
    }

    /// An old object may answer from a column of the new one.
    private func datum(in column: Column, of handle: ObjectHandle) -> _Datum {
        let realm: RealmInstance = column.table === handle.binding.table ? handle.realm : newRealm
        let epoch: Int = realm.session.rollbackCount
        guard column.type.isCollection else {
            let value: Value = column.table.contains(handle.row) ? column.value(at: handle.row) : column.type.zero
            return realm.datum(for: value, dynamic: true, epoch: epoch)
        }
        guard column.table.contains(handle.row) else { return _Datum(elements: []) }
        let selection: Selection = Selection(.collection(column.collection(at: handle.row)))
        return _Datum(managed: ManagedCollection(selection, in: realm, isDynamic: true, epoch: epoch))
    }
}

// What the object writer needs to know when it writes in a migration.
extension MigrationAccess {
    func isOld(_ object: ObjectBase) -> Bool { object.handle?.realm.session === migrator.old }

    /// The row that a link to `object` has, if it is from either side of this migration and needs no copy.
    func sameRow(as object: ObjectBase) throws(DatabaseError) -> RowID? {
        guard let handle: ObjectHandle = object.handle, handle.realm.migration?.migrator === migrator,
            let table: Table = migrator.new.table(handle.rowID.table), !table.isEmbedded
        else { return nil }
        guard table.contains(handle.row) else {
            throw DatabaseError(
                .invalidValue, "A link cannot lead to an object of class '\(table.name)' that was deleted.")
        }
        return handle.rowID
    }

    /// The properties of an old object that an object in `table` can take, by the names that they have now.
    func properties(of datum: _Datum, for table: Table) -> _Datum? {
        guard let object: ObjectBase = datum.object, isOld(object), let handle: ObjectHandle = object.handle else {
            return nil
        }
        let entries: [(key: String, value: _Datum)] = handle.binding.table.columns.compactMap { source in
            guard let target: Column = migrator.column(succeeding: source, in: table) else { return nil }
            let datum: _Datum = self.datum(in: source, of: handle)
            guard let value: Value = datum.scalar else { return (target.name, datum) }
            if value.isNull, !target.type.isOptional { return nil }
            return (target.name, _Datum(value.converted(to: target.type.value) ?? value))
        }
        return _Datum(entries: entries)
    }

    /// Sets the entries that the model has no property for, which outside a migration would be ignored.
    func setOtherProperties(from datum: _Datum, of binding: ClassBinding, at row: RowKey) throws(DatabaseError) {
        for (name, value) in datum.entries ?? [] where binding.info.position(of: name) == nil {
            try set(value, named: name, in: binding.table, at: row)
        }
    }
}

extension Migrator {
    func checkThatItRuns() {
        if !isRunning {
            trap("A migration, or one of its objects, was used after its block returned. Copy the values out.")
        }
    }
}
