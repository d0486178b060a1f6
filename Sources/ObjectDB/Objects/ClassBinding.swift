import ObjectDBCore

/// A class joined to its table in one Realm, so that a property reaches its column by position and not by name.
final class ClassBinding {
    /// It owns this binding, and whoever uses the binding holds it.
    unowned(unsafe) let realm: RealmInstance
    let info: ClassInfo
    let type: ObjectBase.Type
    let table: Table
    let storedClass: StoredClass
    /// One for each property. For backlinks, the column that they follow backwards.
    let columns: [Column]
    /// For each property, whether it reads as a collection.
    let isCollection: [Bool]
    /// The properties that are written along with their row, and the other stored ones.
    let plainPositions: [Int]
    let linkingPositions: [Int]
    let isDynamic: Bool
    /// For each of the table's columns, its property if that is a plain one. In a migration, some have no property.
    let plainPositionsByColumn: [Int?]
    /// A value that each of the table's columns can hold.
    let blankRow: [Value]
    /// Copied into each accessor, with its row.
    let shortcut: Shortcut
    private let shortcutColumns: Shortcut.Columns
    private let keyColumn: Column?
    private let session: Session
    /// The number by which its accessors' wrappers know it as a ``WrapperOwner``.
    private let ownerNumber: Int
    private let hasGeneratedDefaults: Bool
    /// Nil unless the class has subclasses.
    private let subclasses: SubclassBindings?
    /// Whether neither of those has to be looked at, so that an accessor takes one test.
    private let isPlain: Bool

    init(info: ClassInfo, storedClass: StoredClass, realm: RealmInstance) {
        let table = storedClass.table
        self.storedClass = storedClass
        self.realm = realm
        self.info = info
        self.table = table
        columns = info.properties.map { property in
            let catalog = realm.session.catalog
            let owner =
                property.isBacklinks ? property.type.target.flatMap(catalog.storedClass(storedAs:)) : storedClass
            guard let column = owner?.declaredColumn(storedAs: property.columnName) else {
                trap("The file has no column for '\(info.name).\(property.name)'.")
            }
            return column
        }
        isCollection = info.properties.map(\.type.isCollection)
        plainPositions = info.properties.indices.filter { info.properties[$0].isPlain }
        linkingPositions = info.properties.indices.filter {
            !info.properties[$0].isPlain && !info.properties[$0].isBacklinks
        }
        isDynamic = info.type == DynamicObject.self
        blankRow = storedClass.blankRow
        keyColumn = info.primaryKey.map { [columns] in columns[$0] }
        session = realm.session
        type = info.type
        ownerNumber = WrapperOwner.rows(of: info.type, in: realm.tether).register()
        hasGeneratedDefaults = GeneratedDefaults.of(info.type) != nil
        subclasses = SubclassBindings(of: storedClass, dynamic: isDynamic, in: realm)
        isPlain = !hasGeneratedDefaults && subclasses == nil
        shortcutColumns = Shortcut.Columns(
            zip(info.properties, columns).map { $0.isPlain && $0.type.value == $1.type.value ? $1 : nil },
            key: keyColumn, slots: info.slots)
        plainPositionsByColumn = table.columns.map { [columns, plainPositions] column in
            plainPositions.first { columns[$0] === column }
        }
        shortcut = Shortcut(
            caller: realm.confinement.usualCaller, columns: shortcutColumns, keyPosition: info.primaryKey ?? -1)
    }

    deinit {
        WrapperOwner.unregister(ownerNumber)
    }

    /// Whether the caller may use the session without going through the Realm's `access`.
    @inline(__always)
    func admitsCaller(since epoch: Int) -> Bool { shortcut.admitsCaller && session.isUndisturbed(since: epoch) }

    /// An accessor of the row's own class, which may be a subclass. For a deleted row it is of this one.
    /// - Parameter epoch: The session's rollback count when `row` was read, if that was not just now.
    @inline(__always)
    func makeAccessor(_ row: RowKey, epoch: Int? = nil, key: Value? = nil) -> ObjectBase {
        guard !isPlain else { return makeBareAccessor(row, epoch: epoch, key: key) }
        let exact = subclasses?.binding(at: row) ?? .passUnretained(self)
        return exact._withUnsafeGuaranteedRef {
            if $0.hasGeneratedDefaults { GeneratedDefaults.expectAccessor(of: $0.type) }
            return $0.makeBareAccessor(row, epoch: epoch, key: key)
        }
    }

    @inline(__always)
    private func makeBareAccessor(_ row: RowKey, epoch: Int?, key: Value?) -> ObjectBase {
        let object = type.init(_blank: ())
        attach(object, to: row, epoch: epoch, key: key)
        return object
    }

    /// Starts to load the key that an accessor for `row` will read.
    @inline(__always)
    func expectAccessor(_ row: RowKey) {
        shortcutColumns.key?._withUnsafeGuaranteedRef { $0.cells.expectRead(at: row) }
    }

    /// Makes `object` read and write the row from now on.
    @inline(__always)
    func attach(_ object: ObjectBase, to row: RowKey, epoch: Int? = nil, key: Value? = nil) {
        let epoch = epoch ?? session.rollbackCount
        let key =
            if let key { key } else { shortcutColumns.key?._withUnsafeGuaranteedRef { $0.readValue(at: row) } ?? .null }
        object.handle = ObjectHandle(realm: realm, binding: self, row: row, epoch: epoch, key: key)
        object.shortcut = shortcut.leading(to: row, epoch: epoch)
        let origin = _WrapperOrigin(owner: ownerNumber, row: row, epoch: epoch)
        for position in shortcutColumns.slots.indices {
            shortcutColumns.slots[position].redirect(in: object, index: position, origin: origin)
        }
    }

    /// Adds a row with the plain values of an unmanaged object. Links and collections are left empty.
    @inline(__always)
    func insertRow(from object: ObjectBase) throws(DatabaseError) -> RowKey {
        try withTemporaryElements(count: blankRow.count) { (column: Int) -> Value in
            guard let position = plainPositionsByColumn[column] else { return blankRow[column] }
            return shortcutColumns.slots[position].unmanagedDatum(in: object).scalar ?? .null
        } _: { values throws(DatabaseError) in
            try table.insert(values)
        }
    }

    /// Drops the values that `object` held while it was unmanaged.
    @inline(__always)
    func clearValues(of object: ObjectBase) {
        for position in shortcutColumns.slots.indices { shortcutColumns.slots[position].clear(in: object) }
    }

    /// - Parameter twin: The same table in another session of the same version, to search instead.
    func object(withPrimaryKey datum: _Datum, in twin: Table? = nil) -> ObjectBase? {
        guard let keyColumn else { trap("'\(info.name)' has no primary key. Find its objects with a query instead.") }
        guard let key = datum.scalar?.coerced(to: keyColumn.type.value),
            key.isNull || key.type == keyColumn.type.value
        else {
            trap("The primary key '\(keyColumn.qualifiedName)' is of type \(keyColumn.type), not \(datum.summary).")
        }
        guard let twin else {
            return table.row(withPrimaryKey: key).flatMap {
                storedClass.includes($0) ? makeAccessor($0, key: key) : nil
            }
        }
        return twin.row(withPrimaryKey: key).map { makeAccessor($0, epoch: 0, key: key) }
    }
}
