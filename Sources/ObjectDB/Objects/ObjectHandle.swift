import ObjectDBCore

/// What makes an object managed. It never changes once set, so identity can be read from any thread.
struct ObjectHandle {
    let realm: RealmInstance
    /// The Realm owns it.
    unowned(unsafe) let binding: ClassBinding
    let row: RowKey
    /// The session's rollback count when the object was fetched or added.
    let epoch: Int
    /// The primary key, if there is one. It is kept so that hashing needs no read, and works after a deletion.
    let key: Value

    var rowID: RowID { RowID(table: binding.table.id, key: row) }

    /// Only for a caller that the Realm admits.
    @inline(__always)
    var isLive: Bool { binding.table.contains(row, since: epoch) }

    var wasRolledBack: Bool { binding.table.wasRolledBack(row, since: epoch) }

    /// Whether the row exists, for any caller. One that the Realm does not admit is told about the newest commit.
    var exists: Bool {
        if realm.admitsCaller { return !realm.wasInvalidated(since: epoch) && realm.access("An object") { isLive } }
        return (try? Session(database: realm.file.database)).map { $0.table(rowID.table)?.contains(row) == true }
            ?? true
    }

    @inline(__always)
    func read(_ position: Int) -> _Datum {
        if binding.isCollection[position] { return _Datum(managed: collection(at: position)) }
        let value = binding.columns[position].value(at: row)
        return realm.datum(for: value, dynamic: binding.isDynamic, epoch: realm.session.rollbackCount)
    }

    func collection(at position: Int, dynamic: Bool = false) -> ManagedCollection {
        let column = binding.columns[position]
        let source: Selection.Source =
            binding.info.properties[position].isBacklinks
            ? .backlinks(column, to: rowID) : .collection(column.collection(at: row))
        return ManagedCollection(Selection(source), in: realm, isDynamic: dynamic || binding.isDynamic, epoch: epoch)
    }

    /// Another accessor of the row. It is a dynamic one if that is asked for, or if the table has no class.
    func accessor(dynamic: Bool) -> ObjectBase {
        realm.access("An object of class '\(binding.info.name)'") {
            realm.binding(for: binding.storedClass, dynamic: dynamic).makeAccessor(row, epoch: epoch, key: key)
        }
    }
}
