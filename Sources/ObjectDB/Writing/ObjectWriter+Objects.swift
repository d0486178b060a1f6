import ObjectDBCore

// The half of the writer that finds or makes the row for an object.

extension ObjectWriter {
    mutating func add(_ object: ObjectBase) throws(DatabaseError) {
        guard object.handle == nil else {
            _ = managedRow(of: object)
            return
        }
        let binding = realm.binding(for: type(of: object))
        checkPolicy(for: binding.table)
        // A new object with only plain properties needs none of the work list.
        if policy == .error, !copies, binding.linkingPositions.isEmpty, realm.migration == nil {
            let row = try binding.insertRow(from: object)
            try realm.session.store.checkForDamage()
            return adopt(object, as: row, of: binding, isNew: true)
        }
        _ = try write(_Datum(object: object), as: binding, over: nil)
        try finish()
    }

    mutating func create(from datum: _Datum, as wanted: StoredClass) throws(DatabaseError) -> RowKey {
        let table = wanted.table
        if table.isEmbedded { trap("'\(table.name)' is embedded. Store its objects by assigning them to their owner.") }
        checkPolicy(for: table)
        if let object = datum.object, let row = managedRow(of: object), row.table == table.id,
            policy != .error, wanted.includes(row.key)
        {
            return row.key
        }
        let special = datum.object.flatMap { $0.isOfSubclass(of: wanted) ? $0 : nil }
        let row = try write(datum, as: binding(for: wanted, keepingClassOf: special), over: nil)
        try finish()
        return row
    }

    /// The row that a link should point to.
    /// - Parameter current: The row that the link points to now.
    mutating func linkedRow(for datum: _Datum, of target: StoredClass, replacing current: RowKey?)
        throws(DatabaseError) -> RowKey
    {
        let table = target.table
        var special: ObjectBase?
        if let object = datum.object {
            if let row = try realm.migration?.sameRow(as: object), row.table == table.id { return row.key }
            let isOfClass = object.classInfo.storedName == target.storedName
            if !isOfClass, object.isOfSubclass(of: target) { special = object }
            guard isOfClass || special != nil || copies || table.isEmbedded && realm.migration?.isOld(object) == true
            else {
                throw DatabaseError(
                    .invalidValue,
                    "A link to '\(target.name)' cannot lead to \(datum.summary)"
                        + (table.classColumn == nil ? ", even a subclass." : "."))
            }
            if let row = managedRow(
                of: object, isCopyable: table.isEmbedded || realm.migration?.isOld(object) == true),
                row.table == table.id, target.includes(row.key),
                !table.isEmbedded || row.key == current
            {
                return row.key
            }
            if let row = copied.isEmpty ? nil : copied[Copy(of: datum.identity, table: table.id)] {
                guard table.isEmbedded else { return row }
                throw DatabaseError(.invalidValue, "An embedded object of class '\(table.name)' contains itself.")
            }
        }
        let isReserved = current.map { reserved.contains(RowID(table: table.id, key: $0)) } ?? false
        let binding = binding(for: target, keepingClassOf: special)
        let editsInPlace =
            policy == .modified && table.primaryKey == nil && !isReserved
            && current.map(table.storedClass(at:)) == binding.storedClass
        return try write(datum, as: binding, over: editsInPlace ? current : nil)
    }

    /// The binding for a new row.
    /// - Parameter object: What it is made from, if that is of a subclass. It keeps its class, and so all its values.
    private func binding(for wanted: StoredClass, keepingClassOf object: ObjectBase?) -> ClassBinding {
        var exact = wanted
        if let object {
            guard object is DynamicObject else { return realm.binding(for: type(of: object)) }
            exact = wanted.table.storedClass(storedAs: object.classInfo.storedName) ?? wanted
        }
        guard !exact.isRoot else { return realm.binding(for: exact.table) }
        let typed = realm.binding(for: exact)
        return typed.storedClass == exact ? typed : realm.binding(for: exact, dynamic: true)
    }

    private func checkPolicy(for table: Table) {
        guard policy != .error, table.primaryKey == nil else { return }
        trap(
            "'\(table.name)' has no primary key, so its objects cannot be updated by one. Leave out the update policy.")
    }

    /// The row of an object that this Realm manages. It traps on an object that cannot be stored at all.
    private func managedRow(of object: ObjectBase, isCopyable: Bool = false) -> RowID? {
        guard let handle = object.handle else { return nil }
        guard handle.realm === realm else {
            if copies || isCopyable { return nil }
            trap(
                "An object of class '\(object.classInfo.name)' belongs to another Realm. Copy it with create(_:value:)."
            )
        }
        guard handle.isLive || realm.session.store.failure != nil else {
            trap(
                "An object of class '\(object.classInfo.name)' was deleted or rolled back, and cannot be stored "
                    + "again. Keep a detached() copy instead.")
        }
        return handle.rowID
    }

    /// Writes the plain properties now, and leaves steps for the links and collections.
    /// - Parameter existing: The row to overwrite, if the primary key does not pick one.
    private mutating func write(_ datum: _Datum, as binding: ClassBinding, over existing: RowKey?) throws(DatabaseError)
        -> RowKey
    {
        let table = binding.table
        let properties = realm.migration?.properties(of: datum, for: binding.storedClass) ?? datum
        var source = RowSource(try PropertySource(properties, for: binding.info))
        var found = existing
        if policy != .error, let position = binding.info.primaryKey {
            found = table.row(
                withPrimaryKey: try source.plainValue(at: position, of: binding, orDefault: true) ?? .null)
        }
        if let found, !binding.storedClass.includes(found) {
            throw DatabaseError(
                .duplicateKey,
                "An object of class '\(binding.info.name)' cannot update the '\(table.storedClass(at: found).name)' "
                    + "that has its primary key, \(table.primaryKey?.value(at: found) ?? .null). Delete that one first."
            )
        }
        if let found { try update(found, of: binding, from: &source) }
        let row = if let found { found } else { try source.insertRow(of: binding) }
        try realm.migration?.setOtherProperties(from: properties, of: binding, at: row)

        let adopted = copies ? nil : source.unmanagedInstance
        if adopted == nil, datum.object != nil {
            let copy = Copy(of: datum.identity, table: table.id)
            copied[copy] = row
            if table.isEmbedded { steps.append(.leave(copy)) }
        }
        for position in binding.linkingPositions.reversed() {
            guard let given = try source.datum(at: position, of: binding, orDefault: found == nil),
                found != nil || !given.isNull
            else { continue }
            // Managing a collection empties the instance, so take its elements first.
            var kept = adopted != nil && binding.isCollection[position] ? given.detachedFromCollection : given
            if found != nil { kept = secured(kept, for: binding.columns[position], at: row) }
            steps.append(.assign(kept, binding.columns[position], row, depth: 0))
        }
        try realm.session.store.checkForDamage()
        if let adopted { adopt(adopted, as: row, of: binding, isNew: found == nil) }
        return row
    }

    private func update(_ row: RowKey, of binding: ClassBinding, from source: inout RowSource) throws(DatabaseError) {
        for position in binding.plainPositions where position != binding.info.primaryKey {
            guard let value = try source.plainValue(at: position, of: binding, orDefault: false) else { continue }
            let column = binding.columns[position]
            if policy != .modified || !column.value(at: row).isIdentical(to: value) { try column.set(value, at: row) }
        }
    }

    /// Turns an unmanaged instance, and the collections that the program may have taken from it, into accessors.
    private func adopt(_ object: ObjectBase, as row: RowKey, of binding: ClassBinding, isNew: Bool) {
        binding.attach(object, to: row)
        if isNew { object.recordHash() }
        for position in binding.isCollection.indices where binding.isCollection[position] {
            guard let handle = object.handle,
                let collection = binding.info.slots[position].unmanagedValue(in: object) as? any OwnedCollection
            else { continue }
            collection.becomeManaged(handle.collection(at: position))
            object.keep(collection, at: position)
        }
        binding.clearValues(of: object)
    }
}

extension _Datum {
    fileprivate var detachedFromCollection: _Datum {
        guard case .unmanaged(let collection) = kind else { return self }
        return entries.map(_Datum.init(entries:)) ?? _Datum(elements: collection.unmanagedDatums)
    }
}

extension ObjectBase {
    /// Whether the object's class inherits from a stored one, and is stored with it.
    fileprivate func isOfSubclass(of storedClass: StoredClass) -> Bool {
        guard let superclass = classInfo.superclass else { return false }
        return superclass.lineage.contains { $0.storedName == storedClass.storedName }
    }
}
