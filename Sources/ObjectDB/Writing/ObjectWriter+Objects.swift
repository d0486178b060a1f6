import ObjectDBCore

// The half of the writer that finds or makes the row for an object.

extension ObjectWriter {
    mutating func add(_ object: ObjectBase) throws(DatabaseError) {
        let table: Table = object.handle?.binding.table ?? realm.binding(for: type(of: object)).table
        checkPolicy(for: table)
        guard object.handle == nil else {
            _ = managedRow(of: object)
            return
        }
        _ = try write(_Datum(object: object), to: table, over: nil)
        try finish()
    }

    mutating func create(from datum: _Datum, in table: Table) throws(DatabaseError) -> RowKey {
        if table.isEmbedded { trap("'\(table.name)' is embedded. Store its objects by assigning them to their owner.") }
        checkPolicy(for: table)
        if let object: ObjectBase = datum.object, let row: RowID = managedRow(of: object), row.table == table.id,
            policy != .error
        {
            return row.key
        }
        let row: RowKey = try write(datum, to: table, over: nil)
        try finish()
        return row
    }

    /// The row that a link should point to.
    /// - Parameter current: The row that the link points to now.
    mutating func linkedRow(for datum: _Datum, in table: Table, replacing current: RowKey?) throws(DatabaseError)
        -> RowKey
    {
        if let object: ObjectBase = datum.object {
            if let row: RowID = try realm.migration?.sameRow(as: object), row.table == table.id { return row.key }
            let isOfClass: Bool = object.classInfo.storedName == table.schema.name
            guard isOfClass || copies || table.isEmbedded && realm.migration?.isOld(object) == true else {
                throw DatabaseError(
                    .invalidValue, "A link to '\(table.name)' cannot lead to \(datum.summary), even a subclass.")
            }
            if let row: RowID = managedRow(
                of: object, isCopyable: table.isEmbedded || realm.migration?.isOld(object) == true),
                row.table == table.id,
                !table.isEmbedded || row.key == current
            {
                return row.key
            }
            if let row: RowKey = copied.isEmpty ? nil : copied[Copy(of: datum.identity, table: table.id)] {
                guard table.isEmbedded else { return row }
                throw DatabaseError(.invalidValue, "An embedded object of class '\(table.name)' contains itself.")
            }
        }
        let editsInPlace: Bool = policy == .modified && table.primaryKey == nil
        return try write(datum, to: table, over: editsInPlace ? current : nil)
    }

    private func checkPolicy(for table: Table) {
        guard policy != .error, table.primaryKey == nil else { return }
        trap(
            "'\(table.name)' has no primary key, so its objects cannot be updated by one. Leave out the update policy.")
    }

    /// The row of an object that this Realm manages. It traps on an object that cannot be stored at all.
    private func managedRow(of object: ObjectBase, isCopyable: Bool = false) -> RowID? {
        guard let handle: ObjectHandle = object.handle else { return nil }
        guard handle.realm === realm else {
            if copies || isCopyable { return nil }
            trap(
                "An object of class '\(object.classInfo.name)' belongs to another Realm. Copy it with create(_:value:)."
            )
        }
        guard handle.isLive || realm.session.store.failure != nil else {
            trap(
                "An object of class '\(object.classInfo.name)' was deleted or rolled back, and cannot be stored again. Keep a detached() copy instead."
            )
        }
        return handle.rowID
    }

    /// Writes the plain properties now, and leaves steps for the links and collections.
    /// - Parameter existing: The row to overwrite, if the primary key does not pick one.
    private mutating func write(_ datum: _Datum, to table: Table, over existing: RowKey?) throws(DatabaseError)
        -> RowKey
    {
        let binding: ClassBinding = realm.binding(for: table)
        let info: ClassInfo = binding.info
        let properties: _Datum = realm.migration?.properties(of: datum, for: table) ?? datum
        let source: PropertySource = try PropertySource(properties, for: info)
        var defaults: ObjectBase?
        func defaultValue(at position: Int) -> _Datum {
            guard !info.slots.isEmpty else { return _Datum(binding.columns[position].schema.fill) }
            if defaults == nil { defaults = info.type.init(_blank: ()) }
            return defaults?.datum(at: position) ?? _Datum(.null)
        }

        var found: RowKey? = existing
        if policy != .error, let position: Int = info.primaryKey {
            found = table.row(
                withPrimaryKey: try plainValue(
                    source[position] ?? defaultValue(at: position), at: position, of: binding, source: source))
        }
        var values: [Value] = found == nil ? binding.blankRow : []
        var deferred: [(position: Int, datum: _Datum)] = []
        for position in info.properties.indices where !info.properties[position].isBacklinks {
            guard let given: _Datum = source[position] ?? (found == nil ? defaultValue(at: position) : nil) else {
                continue
            }
            let column: Column = binding.columns[position]
            guard info.properties[position].isPlain else {
                if found == nil { values[binding.columnPositions[position]] = .null }
                if found != nil || !given.isNull { deferred.append((position, given)) }
                continue
            }
            let value: Value = try plainValue(given, at: position, of: binding, source: source)
            guard let found else {
                values[binding.columnPositions[position]] = value
                continue
            }
            if position != info.primaryKey, policy != .modified || !column.value(at: found).isIdentical(to: value) {
                try column.set(value, at: found)
            }
        }
        let row: RowKey = if let found { found } else { try table.insert(values) }
        try realm.migration?.setOtherProperties(from: properties, of: binding, at: row)

        if case .instance(let object, _) = source, object.handle == nil, !copies {
            // Managing a collection empties the instance, so take its elements first.
            for place in deferred.indices where binding.isCollection[deferred[place].position] {
                deferred[place].datum = deferred[place].datum.detachedFromCollection
            }
            adopt(object, as: row, of: binding, isNew: found == nil)
        } else if datum.object != nil {
            let copy: Copy = Copy(of: datum.identity, table: table.id)
            copied[copy] = row
            if table.isEmbedded { steps.append(.leave(copy)) }
        }
        for (position, datum) in deferred.reversed() {
            steps.append(.assign(datum, binding.columns[position], row, depth: 0))
        }
        return row
    }

    @inline(__always)
    private func plainValue(_ datum: _Datum, at position: Int, of binding: ClassBinding, source: PropertySource)
        throws(DatabaseError) -> Value
    {
        let column: Column = binding.columns[position]
        guard let scalar: Value = datum.scalar else { throw column.refusal(of: datum.summary) }
        if case .instance = source { return scalar }
        let value: Value = scalar.coerced(to: column.type.value)
        try column.check(value)
        try binding.checkThatItReads(value, at: position)
        return value
    }

    /// Turns an unmanaged instance, and the collections that the program may have taken from it, into accessors.
    private func adopt(_ object: ObjectBase, as row: RowKey, of binding: ClassBinding, isNew: Bool) {
        binding.attach(object, to: row)
        if isNew { object.bequeathHash() }
        for position in binding.info.slots.indices {
            if binding.isCollection[position], let handle: ObjectHandle = object.handle {
                let collection: (any _Persistable)? = binding.info.slots[position].unmanagedValue(in: object)
                (collection as? any OwnedCollection)?.becomeManaged(handle.collection(at: position))
            }
            binding.info.slots[position].clear(in: object)
        }
    }
}

extension _Datum {
    fileprivate var detachedFromCollection: _Datum {
        guard case .unmanaged(let collection) = kind else { return self }
        return entries.map(_Datum.init(entries:)) ?? _Datum(elements: collection.unmanagedDatums)
    }
}
