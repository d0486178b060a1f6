import ObjectDBCore

/// Stores what a program hands over, however deep: it is behind `add`, `create`, and every assignment of an object or
/// a collection. This half keeps the work list, and writes to properties and collections.
///
/// The work is depth first, so rows are made in the order that recursion would make them, but it uses no call stack.
struct ObjectWriter {
    /// Where in a row a value goes.
    enum Place {
        case property
        /// Into a list, ahead of the element now at this position.
        case insertion(Int)
        /// Over the element of a list at this position.
        case replacement(Int)
        case member
        case key(String)
    }

    struct Destination {
        let column: Column
        let row: RowKey
        let place: Place
        /// How many nested collections lie around it.
        var depth: Int = 0
    }

    /// An object, and the table that it is copied into.
    struct Copy: Hashable {
        let of: _Datum.Identity
        let table: SchemaID
    }

    enum Step {
        /// Set a whole property, which may be a collection.
        case assign(_Datum, Column, RowKey, depth: Int)
        /// Find or make the stored value for one element or link.
        case resolve(_Datum, Destination)
        /// Put a value in place. It waits until the object is complete, since what it replaces may be its source.
        case store(Value, Destination)
        case remove(Range<Int>, StoredCollection)
        case removeKeys([Value], StoredCollection)
        /// The copy of an embedded object is complete.
        case leave(Copy)
    }

    let realm: RealmInstance
    let policy: Realm.UpdatePolicy
    /// Whether unmanaged objects are copied, as by `create`, or become managed themselves.
    let copies: Bool
    /// A stack: the last one runs next.
    var steps: [Step] = []
    /// The rows made for the objects copied so far, which keeps shared objects shared and ends cycles.
    var copied: [Copy: RowKey] = [:]

    init(realm: RealmInstance, policy: Realm.UpdatePolicy = .error, copies: Bool = false) {
        self.realm = realm
        self.policy = policy
        self.copies = copies
    }

    /// Sets a property of a row. A collection keeps its identity and takes on the new contents.
    mutating func assign(_ datum: _Datum, to column: Column, at row: RowKey) throws(DatabaseError) {
        steps.append(.assign(datum, column, row, depth: 0))
        try finish()
    }

    /// Puts one element in a collection.
    mutating func put(_ datum: _Datum, at place: Place, in collection: StoredCollection) throws(DatabaseError) {
        try resolve(datum, for: Destination(column: collection.column, row: collection.owner, place: place))
        try finish()
    }

    mutating func finish() throws(DatabaseError) {
        while let step: Step = steps.popLast() {
            switch step {
            case .assign(let datum, let column, let row, let depth):
                try plan(datum, for: column, at: row, depth: depth)
            case .resolve(let datum, let destination):
                try resolve(datum, for: destination)
            case .store(let value, let destination):
                try store(value, at: destination)
            case .remove(let positions, let collection):
                collection.remove(positions.clamped(to: 0..<collection.count))
            case .removeKeys(let keys, let collection):
                for key in keys { collection.position(ofKey: key).map { collection.remove($0..<$0 + 1) } }
            case .leave(let copy):
                copied[copy] = nil
            }
        }
    }

    // MARK: Whole properties

    private mutating func plan(_ datum: _Datum, for column: Column, at row: RowKey, depth: Int) throws(DatabaseError) {
        guard column.type.isCollection else {
            return try resolve(datum, for: Destination(column: column, row: row, place: .property))
        }
        let collection: StoredCollection = column.collection(at: row)
        if datum.managed?.isWhole(collection) == true { return }
        let placed: [(_Datum, Place)] =
            column.type.shape == .map ? try planMap(datum, for: collection) : try planElements(datum, for: collection)
        for (element, place) in placed.reversed() {
            steps.append(.resolve(element, Destination(column: column, row: row, place: place, depth: depth)))
        }
    }

    private mutating func planMap(_ datum: _Datum, for map: StoredCollection) throws(DatabaseError) -> [(_Datum, Place)]
    {
        guard let entries: [(key: String, value: _Datum)] = datum.isNull ? [] : datum.entries else {
            throw map.column.refusal(of: datum.summary)
        }
        let kept: Set<Value> = Set(entries.map { .string($0.key) })
        steps.append(.removeKeys(map.keys.filter { !kept.contains($0) }, map))
        if entries.contains(where: { isOwnedElsewhere($0.value, than: map.value(forKey: $0.key)) }) {
            // Overwriting one key could delete the source of another, so read the sources out first.
            return entries.map { (snapshot(of: $0.value), .key($0.key)) }
        }
        return entries.map { ($0.value, .key($0.key)) }
    }

    private mutating func planElements(_ datum: _Datum, for collection: StoredCollection) throws(DatabaseError) -> [(
        _Datum, Place
    )] {
        guard var elements: [_Datum] = datum.isNull ? [] : datum.elements else {
            throw collection.column.refusal(of: datum.summary)
        }
        let count: Int = collection.count
        if collection.column.type.shape == .set {
            let members: [Value] = elements.compactMap {
                realm.storedValue(of: $0)?.coerced(to: collection.column.type.value)
            }
            let kept: Set<Value> = policy == .modified ? Set(members) : []
            for position in (0..<count).reversed() where !kept.contains(collection[position]) {
                collection.remove(position..<position + 1)
            }
            return elements.map { ($0, .member) }
        }
        guard policy == .modified else {
            guard collection.column.type.canHoldLinks, collection.column.target?.isEmbedded != false else {
                collection.remove(0..<count)
                return elements.enumerated().map { ($1, .insertion($0)) }
            }
            // Elements that the list owns go last, since they may be the sources of the new.
            steps.append(.remove(0..<count, collection))
            return elements.enumerated().map { ($1, .insertion(count + $0)) }
        }
        for position in elements.indices
        where isOwnedElsewhere(elements[position], than: position < count ? collection[position] : nil) {
            elements[position] = snapshot(of: elements[position])
        }
        steps.append(.remove(min(elements.count, count)..<count, collection))
        return elements.enumerated().map { ($1, $0 < count ? .replacement($0) : .insertion($0)) }
    }

    /// Whether `datum` is an embedded object or a nested collection of this Realm, other than the one at `current`.
    private func isOwnedElsewhere(_ datum: _Datum, than current: Value?) -> Bool {
        if let nested: ManagedCollection = datum.managed { return nested.realm === realm }
        guard let handle: ObjectHandle = datum.object?.handle else { return false }
        return handle.realm === realm && handle.binding.info.isEmbedded && current?.target != handle.rowID
    }

    /// The contents of an embedded object or a nested collection as plain values, which nothing can change or delete.
    private func snapshot(of datum: _Datum) -> _Datum {
        if let object: ObjectBase = datum.object {
            guard object.classInfo.isEmbedded, object.handle != nil else { return datum }
            return _Datum(entries: object.storedProperties.map { ($0.key, snapshot(of: $0.value)) })
        }
        guard datum.managed != nil else { return datum }
        return datum.entries.map { _Datum(entries: $0.map { ($0.key, snapshot(of: $0.value)) }) }
            ?? _Datum(elements: datum.elements?.map(snapshot) ?? [])
    }

    // MARK: Single values

    private mutating func resolve(_ datum: _Datum, for destination: Destination) throws(DatabaseError) {
        let column: Column = destination.column
        if let scalar: Value = datum.scalar { return try store(scalar.coerced(to: column.type.value), at: destination) }
        let mark: Int = steps.count
        let target: RowID
        if let table: Table = column.target {
            let row: RowKey = try linkedRow(
                for: datum, in: table, replacing: currentValue(at: destination)?.target?.key)
            target = RowID(table: table.id, key: row)
        } else if column.type.value == .any {
            target = try anyTarget(for: datum, at: destination)
        } else {
            throw column.refusal(of: datum.summary)
        }
        if steps.count == mark {
            try store(.link(target), at: destination)
        } else {
            steps.insert(.store(.link(target), destination), at: mark)
        }
    }

    private mutating func anyTarget(for datum: _Datum, at destination: Destination) throws(DatabaseError) -> RowID {
        let column: Column = destination.column
        if let object: ObjectBase = datum.object {
            guard !object.classInfo.isEmbedded else { throw column.refusal(of: "an embedded object") }
            if let row: RowID = try realm.migration?.sameRow(as: object) { return row }
            let table: Table =
                object is DynamicObject
                ? realm.table(named: object.classInfo.name) : realm.binding(for: type(of: object)).table
            return RowID(table: table.id, key: try linkedRow(for: datum, in: table, replacing: nil))
        }
        let nested: TableSchema? = datum.entries != nil ? .nestedDictionary : datum.elements != nil ? .nestedList : nil
        guard column.type.shape != .set, let table: Table = nested.flatMap({ realm.session.table($0.id) }) else {
            throw column.refusal(of: datum.summary)
        }
        guard destination.depth < AnyRealmValue.nestingLimit else {
            throw column.refusal(of: "collections nested more than \(AnyRealmValue.nestingLimit) deep")
        }
        var row: RowID? = policy == .modified ? currentValue(at: destination)?.target : nil
        if row?.table != table.id { row = nil }
        let target: RowID = if let row { row } else { RowID(table: table.id, key: try table.insert([.null])) }
        steps.append(.assign(datum, table.columns[0], target.key, depth: destination.depth + 1))
        return target
    }

    /// What is at the destination now, if the new value is to take its place.
    private func currentValue(at destination: Destination) -> Value? {
        let collection: StoredCollection = destination.column.collection(at: destination.row)
        return switch destination.place {
        case .property: destination.column.value(at: destination.row)
        case .replacement(let position): position < collection.count ? collection[position] : nil
        case .key(let key): collection.value(forKey: key)
        case .insertion, .member: nil
        }
    }

    private func store(_ value: Value, at destination: Destination) throws(DatabaseError) {
        let collection: StoredCollection = destination.column.collection(at: destination.row)
        // When one upsert names an object twice, the second can delete what the first is still filling.
        guard collection.isValid else { return destination.column.deleteOwnedTargets(of: [value]) }
        if policy == .modified, currentValue(at: destination)?.isIdentical(to: value) == true { return }
        switch destination.place {
        case .property: try destination.column.set(value, at: destination.row)
        case .replacement(let position) where position < collection.count:
            try collection.replace(at: position, with: value)
        case .insertion(let position), .replacement(let position):
            try collection.insert(value, at: min(position, collection.count))
        case .member: try collection.insert(member: value)
        case .key(let key): try collection.setValue(value, forKey: key)
        }
    }
}
