import ObjectDBCore

/// Picks the class of each accessor, for a class that has subclasses.
final class SubclassBindings {
    private let storedClass: StoredClass
    private let isDynamic: Bool
    /// The table's class column. The catalog keeps it alive.
    private let marks: Unmanaged<Column>
    /// It owns the bindings, and through one of them this.
    private unowned(unsafe) let realm: RealmInstance
    /// The classes that have been met, which are few enough that a search beats hashing.
    private var known: [(mark: Int64, binding: Unmanaged<ClassBinding>)] = []

    /// Nil if the class has no subclasses.
    init?(of storedClass: StoredClass, dynamic: Bool, in realm: RealmInstance) {
        guard let column = storedClass.table.classColumn, storedClass.family.count > 1 else { return nil }
        self.storedClass = storedClass
        self.realm = realm
        isDynamic = dynamic
        marks = .passUnretained(column)
    }

    /// Nil for a row of the root, and for one that does not live.
    @inline(__always)
    func binding(at row: RowKey) -> Unmanaged<ClassBinding>? {
        guard case .int(let mark) = marks._withUnsafeGuaranteedRef({ $0.readValue(at: row) }) else { return nil }
        for place in known.indices where known[place].mark == mark { return known[place].binding }
        return meet(mark, at: row)
    }

    @inline(never)
    private func meet(_ mark: Int64, at row: RowKey) -> Unmanaged<ClassBinding>? {
        let found = storedClass.table.storedClass(at: row)
        // After a rollback, the key of a row may have gone to an object of any class.
        guard found.isKind(of: storedClass) else { return nil }
        let binding = Unmanaged.passUnretained(realm.binding(for: found, dynamic: isDynamic))
        known.append((mark, binding))
        return binding
    }
}
