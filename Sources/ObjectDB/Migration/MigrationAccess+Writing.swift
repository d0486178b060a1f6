import ObjectDBCore

// What the object writer needs to know when it writes in a migration.
extension MigrationAccess {
    func isOld(_ object: ObjectBase) -> Bool { object.handle?.realm.session === migrator.old }

    /// The row that a link to `object` has, if it is from either side of this migration and needs no copy.
    func sameRow(as object: ObjectBase) throws(DatabaseError) -> RowID? {
        guard let handle = object.handle, handle.realm.migration?.migrator === migrator,
            let table = migrator.new.table(handle.rowID.table), !table.isEmbedded
        else { return nil }
        guard table.contains(handle.row) else {
            throw DatabaseError(
                .invalidValue, "A link cannot lead to an object of class '\(table.name)' that was deleted.")
        }
        return handle.rowID
    }

    /// The properties of an old object that an object of a class can take, by the names that they have now.
    func properties(of datum: _Datum, for storedClass: StoredClass) -> _Datum? {
        guard let object = datum.object, isOld(object), let handle = object.handle else { return nil }
        let entries: [(key: String, value: _Datum)] = handle.binding.storedClass.columns.compactMap { source in
            guard let target = migrator.column(succeeding: source, in: storedClass) else { return nil }
            let datum = self.datum(in: source, of: handle.binding, at: handle.row)
            guard let value = datum.scalar else { return (target.propertyName, datum) }
            if value.isNull, !target.type.isOptional { return nil }
            return (target.propertyName, _Datum(value.converted(to: target.type.value) ?? value))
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
