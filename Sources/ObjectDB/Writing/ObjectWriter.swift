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
        /// The objects that the value names are stored, but the collection does not take it.
        case nowhere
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

    /// One property of one row.
    struct Cell: Hashable {
        let column: SchemaID
        let row: RowKey
    }

    enum Step {
        /// Set a whole property, which may be a collection.
        case assign(_Datum, Column, RowKey, depth: Int)
        /// Find or make the stored value for one element or link.
        case resolve(_Datum, Destination)
        /// Put a value in place. It waits until the object is complete, since the object may be a copy of its owner.
        case store(Value, Destination)
        case remove(Range<Int>, StoredCollection)
        case removeKeys([Value], StoredCollection)
        /// Take out of a set whatever has not been stored in it again.
        case removeUnnamed(StoredCollection)
        /// The copy of an embedded object is complete.
        case leave(Copy)
        case filled(Cell)
    }

    let realm: RealmInstance
    let policy: Realm.UpdatePolicy
    /// Whether unmanaged objects are copied, as by `create`, or become managed themselves.
    let copies: Bool
    /// A stack: the last one runs next.
    var steps: [Step] = []
    /// The rows made for the objects copied so far, which keeps shared objects shared and ends cycles.
    var copied: [Copy: RowKey] = [:]
    /// The rows that `.modified` must not edit in place, because their values are still needed.
    var reserved: Set<RowID> = []
    /// The collections that an update is half way through.
    private var filling: Set<Cell> = []
    /// The members given so far for each set that `.modified` is half way through. An object has no value until then.
    private var namedMembers: [Cell: Set<Value>] = [:]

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

    @inline(__always)
    mutating func finish() throws(DatabaseError) {
        guard !steps.isEmpty else { return }
        // What one step replaces may be the source of a later one.
        try realm.session.catalog.keepingDisownedObjects { () throws(DatabaseError) in try runSteps() }
    }

    private mutating func runSteps() throws(DatabaseError) {
        while let step = steps.popLast() {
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
            case .removeUnnamed(let set):
                let named = namedMembers.removeValue(forKey: Cell(column: set.column.id, row: set.owner)) ?? []
                for position in (0..<set.count).reversed() where !named.contains(set[position]) {
                    set.remove(position..<position + 1)
                }
            case .leave(let copy):
                copied[copy] = nil
            case .filled(let cell):
                filling.remove(cell)
            }
        }
    }

    // MARK: Whole properties

    private mutating func plan(_ datum: _Datum, for column: Column, at row: RowKey, depth: Int) throws(DatabaseError) {
        guard column.type.isCollection else {
            return try resolve(datum, for: Destination(column: column, row: row, place: .property))
        }
        let collection = column.collection(at: row)
        if datum.managed?.isWhole(collection) == true { return }
        let isMap = column.type.shape == .map
        let entries = isMap ? datum.entries : nil
        guard let elements = datum.isNull ? [] : isMap ? entries?.map(\.value) : datum.elements else {
            throw column.refusal(of: datum.summary)
        }
        var isNamedAgain = false
        if policy != .error, column.type.canHoldLinks {
            // An element may name the collection's owner again, usually in short. The outer mention is the one to keep.
            let cell = Cell(column: column.id, row: row)
            isNamedAgain = !filling.insert(cell).inserted
            if !isNamedAgain { steps.append(.filled(cell)) }
            reserve(elements)
            reserveRepeats(in: collection)
        }
        let places =
            isNamedAgain
            ? elements.map { _ in .nowhere }
            : isMap
                ? makeRoom(forKeys: entries?.map(\.key) ?? [], in: collection) : makeRoom(for: elements, in: collection)
        for (element, place) in zip(elements, places).reversed() {
            steps.append(.resolve(element, Destination(column: column, row: row, place: place, depth: depth)))
        }
    }

    private mutating func makeRoom(forKeys keys: [String], in map: StoredCollection) -> [Place] {
        let kept = Set(keys.map(Value.string))
        steps.append(.removeKeys(map.keys.filter { !kept.contains($0) }, map))
        return keys.map(Place.key)
    }

    private mutating func makeRoom(for elements: [_Datum], in collection: StoredCollection) -> [Place] {
        let type = collection.column.type
        if policy != .modified {
            collection.remove(0..<collection.count)
        } else if type.shape == .set {
            namedMembers[Cell(column: collection.column.id, row: collection.owner)] = []
            steps.append(.removeUnnamed(collection))
        } else {
            steps.append(.remove(min(elements.count, collection.count)..<collection.count, collection))
        }
        let count = collection.count
        return elements.indices.map { type.shape == .set ? .member : $0 < count ? .replacement($0) : .insertion($0) }
    }

    // MARK: Input that is made of what it overwrites

    /// A new value for a property of an existing row, in a form that updating the row's other properties cannot change.
    mutating func secured(_ datum: _Datum, for column: Column, at row: RowKey) -> _Datum {
        guard column.type.isCollection else {
            reserve(CollectionOfOne(datum))
            return datum
        }
        if datum.managed?.isWhole(column.collection(at: row)) == true { return datum }
        if column.type.shape == .map, let entries = datum.entries {
            reserve(entries.lazy.map(\.value))
            return _Datum(entries: entries)
        }
        guard let elements = datum.elements else { return datum }
        reserve(elements)
        return _Datum(elements: elements)
    }

    private mutating func reserve(_ datums: some Sequence<_Datum>) {
        guard policy == .modified else { return }
        for datum in datums {
            if let handle = datum.object?.handle, handle.realm === realm {
                reserved.insert(handle.rowID)
            } else if let nested = datum.managed, nested.realm === realm, let row = nested.owner {
                reserved.insert(row)
            }
        }
    }

    /// A keyless object that is in a collection twice cannot take the values of both its successors.
    private mutating func reserveRepeats(in collection: StoredCollection) {
        guard policy == .modified, let target = collection.column.target, !target.isEmbedded,
            target.primaryKey == nil
        else { return }
        var seen = RowSet()
        for case .link(let row) in collection.elements where !seen.insert(row) { reserved.insert(row) }
    }

    // MARK: Single values

    private mutating func resolve(_ datum: _Datum, for destination: Destination) throws(DatabaseError) {
        let column = destination.column
        if let scalar = datum.scalar { return try store(scalar.coerced(to: column.type.value), at: destination) }
        let mark = steps.count
        let target: RowID
        if let wanted = column.targetClass {
            let row = try linkedRow(for: datum, of: wanted, replacing: currentValue(at: destination)?.target?.key)
            target = RowID(table: wanted.table.id, key: row)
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
        let column = destination.column
        if let object = datum.object {
            guard !object.classInfo.isEmbedded else { throw column.refusal(of: "an embedded object") }
            if let row: RowID = try realm.migration?.sameRow(as: object) { return row }
            let own =
                object is DynamicObject
                ? realm.storedClass(named: object.classInfo.name) : realm.binding(for: type(of: object)).storedClass
            return RowID(table: own.table.id, key: try linkedRow(for: datum, of: own, replacing: nil))
        }
        let nested: TableSchema? = datum.entries != nil ? .nestedDictionary : datum.elements != nil ? .nestedList : nil
        guard column.type.shape != .set, let table = nested.flatMap({ realm.session.table($0.id) }) else {
            throw column.refusal(of: datum.summary)
        }
        guard destination.depth < AnyRealmValue.nestingLimit else {
            throw column.refusal(of: "collections nested more than \(AnyRealmValue.nestingLimit) deep")
        }
        var row = policy == .modified ? currentValue(at: destination)?.target : nil
        if let current = row, current.table != table.id || reserved.contains(current) {
            if current.table == table.id, datum.managed?.isWhole(table.columns[0].collection(at: current.key)) == true {
                return current
            }
            row = nil
        }
        let target = if let row { row } else { RowID(table: table.id, key: try table.insert([.null])) }
        steps.append(.assign(datum, table.columns[0], target.key, depth: destination.depth + 1))
        return target
    }

    /// What is at the destination now, if the new value is to take its place.
    private func currentValue(at destination: Destination) -> Value? {
        let collection = destination.column.collection(at: destination.row)
        return switch destination.place {
        case .property: destination.column.value(at: destination.row)
        case .replacement(let position): position < collection.count ? collection[position] : nil
        case .key(let key): collection.value(forKey: key)
        case .insertion, .member, .nowhere: nil
        }
    }

    private mutating func store(_ value: Value, at destination: Destination) throws(DatabaseError) {
        let collection = destination.column.collection(at: destination.row)
        // A storage failure takes rows of the write with it.
        guard collection.isValid else { return }
        if policy == .modified, currentValue(at: destination)?.isIdentical(to: value) == true { return }
        switch destination.place {
        case .property: try destination.column.set(value, at: destination.row)
        case .replacement(let position) where position < collection.count:
            try collection.replace(at: position, with: value)
        case .insertion(let position), .replacement(let position):
            try collection.insert(value, at: min(position, collection.count))
        case .member:
            if policy == .modified {
                namedMembers[Cell(column: destination.column.id, row: destination.row)]?.insert(value)
            }
            try collection.insert(member: value)
        case .key(let key): try collection.setValue(value, forKey: key)
        case .nowhere: destination.column.deleteOwnedTargets(of: [value])
        }
    }
}
