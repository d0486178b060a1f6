import ObjectDBCore

/// A class joined to its table in one Realm, so that a property reaches its column by position and not by name.
final class ClassBinding {
    /// It owns this binding, and whoever uses the binding holds it.
    unowned(unsafe) let realm: RealmInstance
    let info: ClassInfo
    let table: Table
    /// One for each property. For backlinks, the column that they follow backwards.
    let columns: [Column]
    /// For each property, the place of its column in `table.columns`.
    let columnPositions: [Int]
    /// For each property, whether it reads as a collection.
    let isCollection: [Bool]
    /// The properties that are written along with their row, and the other stored ones.
    let plainPositions: [Int]
    let linkingPositions: [Int]
    let isDynamic: Bool
    /// A value that each of the table's columns can hold. In a migration, the class does not have them all.
    let blankRow: [Value]
    /// Copied into each accessor, with its row.
    let shortcut: Shortcut
    private let shortcutColumns: Shortcut.Columns
    private let keyColumn: Column?
    private let session: Session
    private let type: ObjectBase.Type

    init(info: ClassInfo, table: Table, realm: RealmInstance) {
        self.realm = realm
        self.info = info
        self.table = table
        columns = info.properties.map { property in
            let owner: Table? =
                property.isBacklinks ? property.type.target.flatMap(realm.session.table(storedAs:)) : table
            guard let column: Column = owner?.column(storedAs: property.columnName) else {
                trap("The file has no column for '\(info.name).\(property.name)'.")
            }
            return column
        }
        columnPositions = columns.map { column in table.columns.firstIndex { $0 === column } ?? -1 }
        isCollection = info.properties.map(\.type.isCollection)
        plainPositions = info.properties.indices.filter { info.properties[$0].isPlain }
        linkingPositions = info.properties.indices.filter {
            !info.properties[$0].isPlain && !info.properties[$0].isBacklinks
        }
        isDynamic = info.type == DynamicObject.self
        blankRow = table.columns.map(\.type.zero)
        keyColumn = info.primaryKey.map { [columns] in columns[$0] }
        session = realm.session
        type = info.type
        shortcutColumns = Shortcut.Columns(
            zip(info.properties, columns).map { $0.isPlain ? $1 : nil }, key: keyColumn, slots: info.slots)
        shortcut = Shortcut(
            caller: realm.confinement.usualCaller, columns: shortcutColumns, keyPosition: info.primaryKey ?? -1)
    }

    /// Whether the caller may use the session without going through the Realm's `access`.
    @inline(__always)
    func admitsCaller(since epoch: Int) -> Bool { shortcut.admitsCaller && session.isUndisturbed(since: epoch) }

    /// - Parameter epoch: The session's rollback count when `row` was read, if that was not just now.
    @inline(__always)
    func makeAccessor(_ row: RowKey, epoch: Int? = nil, key: Value? = nil, lease: Lease? = nil) -> ObjectBase {
        let object: ObjectBase = type.init(_blank: ())
        attach(object, to: row, epoch: epoch, key: key, lease: lease)
        return object
    }

    /// Makes `object` read and write the row from now on.
    @inline(__always)
    func attach(_ object: ObjectBase, to row: RowKey, epoch: Int? = nil, key: Value? = nil, lease: Lease? = nil) {
        let epoch: Int = epoch ?? session.rollbackCount
        let key: Value =
            if let key { key } else { shortcutColumns.key?._withUnsafeGuaranteedRef { $0.value(at: row) } ?? .null }
        object.handle = ObjectHandle(keeper: lease ?? realm, binding: self, row: row, epoch: epoch, key: key)
        object.shortcut = shortcut.leading(to: row, epoch: epoch)
        for position in shortcutColumns.slots.indices {
            shortcutColumns.slots[position].redirect(in: object, index: position)
        }
    }

    /// Refuses a value that the column would take, but that would trap when read back as an Int8 or an enum.
    func checkThatItReads(_ value: Value, at position: Int) throws(DatabaseError) {
        guard !isDynamic, info.slots[position].valueType._from(_Datum(value)) == nil else { return }
        throw DatabaseError(
            .invalidValue,
            "\(info.qualifiedName(of: position)) is of type \(info.slots[position].valueType), and cannot hold "
                + "\(value).")
    }

    func object(withPrimaryKey datum: _Datum) -> ObjectBase? {
        guard let keyColumn else { trap("'\(info.name)' has no primary key. Find its objects with a query instead.") }
        guard let key: Value = datum.scalar?.coerced(to: keyColumn.type.value),
            key.isNull || key.type == keyColumn.type.value
        else {
            trap("The primary key '\(keyColumn.qualifiedName)' is of type \(keyColumn.type), not \(datum.summary).")
        }
        return table.row(withPrimaryKey: key).map { makeAccessor($0, key: key) }
    }
}
