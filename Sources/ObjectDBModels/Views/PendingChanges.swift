import ObjectDBCore

/// What one context has yet to save to one store. The changes themselves are in the objects.
final class PendingChanges {
    /// The objects that have had changes, in order. Only these are held strongly.
    var models: [AnyModel] = []
    /// The rows that are to be deleted, of which no objects have been made.
    var doomed: RowSet = RowSet()
    /// Whether there have been such rows, to which links are hidden without having been ended.
    var hasDoomed: Bool = false
    /// The classes and properties in which the store is out of date.
    var scope: Scope = Scope()
    /// Whether the context has taken in others' saves since the first of the changes.
    var hasBeenOvertaken: Bool = false
    /// How many keys have been given to inserted objects.
    private(set) var unsavedCount: Int = 0
    /// The keys of those objects, once one has been looked for.
    private var unsavedKeys: [ObjectIdValue: RowKey]?
    /// For relationships with no inverse, once an object has been deleted: who may have come to link to each key.
    private var holders: [Property: [RowKey: [RowKey]]] = [:]

    var isEmpty: Bool { doomed.isEmpty && !models.reversed().contains { $0._modelState.hasChanges } }

    func makeKey(for identifier: ObjectIdValue) -> RowKey {
        let key = RowKey.unsaved(unsavedCount)
        unsavedCount += 1
        unsavedKeys?[identifier] = key
        return key
    }

    /// Carries on with another's keys, so that its objects can keep theirs.
    func continueKeys(of other: PendingChanges) {
        unsavedCount = other.unsavedCount
    }

    /// The key that an object with this identifier was last inserted under.
    func unsavedKey(for identifier: ObjectIdValue) -> RowKey? {
        if unsavedKeys == nil {
            let inserted = models.lazy.map { $0._modelState }.filter { $0.phase == .inserted }
            unsavedKeys = Dictionary(inserted.map { ($0.identifier, $0.key) }) { $1 }
        }
        return unsavedKeys?[identifier]
    }

    func noteLink(from holder: RowKey, to target: RowKey, by property: Property) {
        if !holders.isEmpty { holders[property]?[target, default: []].append(holder) }
    }

    /// The keys of the objects that may link to `target` by an unsaved change.
    func holders(of target: RowKey, by property: Property) -> [RowKey] {
        if holders[property] == nil {
            holders[property] = [:]
            for state in models.lazy.map({ $0._modelState })
            where state.type.isKind(of: property.owner) && !state.isDetached {
                let edited = state.listEdits[property.slot].map { Array($0.members.keys) }
                for key in edited ?? state.slots[property.slot].targetKey.map({ [$0] }) ?? [] {
                    noteLink(from: state.key, to: key, by: property)
                }
            }
        }
        return holders[property]?[target] ?? []
    }
}

/// Some classes and properties: those that a fetch reads, or those that have changed.
///
/// A class stands for which objects its hierarchy has, and not for their values.
struct Scope {
    private(set) var classes: [_ModelClass] = []
    private(set) var properties: [Property] = []

    func contains(_ type: _ModelClass) -> Bool { classes.indices.contains { classes[$0] === type.root } }

    func contains(_ property: Property) -> Bool { properties.contains { $0 === property } }

    func covers(_ other: Scope) -> Bool { other.classes.allSatisfy(contains) && other.properties.allSatisfy(contains) }

    func overlaps(_ other: Scope) -> Bool {
        other.classes.contains(where: contains) || other.properties.contains(where: contains)
    }

    mutating func insert(_ type: _ModelClass) {
        if !contains(type) { classes.append(type.root) }
    }

    mutating func insert(_ property: Property) {
        if !contains(property) { properties.append(property) }
    }

    /// Adds a property, and all else that its value depends on.
    mutating func read(_ property: Property) {
        insert(property)
        guard property.isRelationship else { return }
        insert(property.target)
        if let inverse = property.inverse, !inverse.isToMany { insert(inverse) }
    }

    mutating func formUnion(_ other: Scope) {
        for type in other.classes { insert(type) }
        for property in other.properties { insert(property) }
    }
}
