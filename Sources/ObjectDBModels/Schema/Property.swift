import ObjectDBCore

/// One managed property of a model class. It does not change once its class is resolved.
final class Property {
    let name: String
    let keyPath: AnyKeyPath
    /// Its slot in an object's state.
    var slot: Int = 0
    unowned(unsafe) var owner: _ModelClass!
    /// The key under which reads and changes are reported to observers.
    var signal: KeyPath<Signals, Int> = \Signals[0]
    var originalName: String?
    var isOptional: Bool
    var isUnique: Bool = false

    // Attributes.
    /// Nil for a relationship, and for an ephemeral attribute.
    var codec: AnyCodec?
    /// Whether the value is loaded only when it is read.
    var isExternal: Bool = false
    var isEphemeral: Bool = false

    // Relationships.
    var linkType: (any _Linkable.Type)?
    /// Turns models into a value of the property's type, and back. It is a `LinkCodec` of that type.
    var linkCodec: AnyObject?
    var deleteRule: Schema.Relationship.DeleteRule = .nullify
    var countLimits: (minimum: Int, maximum: Int) = (0, 0)
    var declaredInverse: AnyKeyPath?
    var inverse: Property?
    /// Whether an object keeps the targets that it has loaded. It does wherever that cannot make a cycle.
    var retainsTargets: Bool = false

    init<Root, T>(_ name: String, _ keyPath: KeyPath<Root, T>) {
        self.name = name
        self.keyPath = keyPath
        isOptional = T.self is any AnyOptional.Type
    }

    var qualifiedName: String { "\(owner.name).\(name)" }

    var isRelationship: Bool { linkType != nil }

    var isToMany: Bool { linkType?._isToMany == true }

    /// The class that a relationship leads to.
    var target: _ModelClass { linkType?._target._modelClass ?? owner }

    /// The stored form of what a slot holds. It throws if there is none.
    func storedValue(of slot: Slot) throws -> Value {
        do {
            if case .value(let value) = slot { return value }
            if case .object(let object) = slot, let value = try codec?.encode(any: object) { return value }
        } catch {
            throw SwiftDataError.modelValidationFailure.because("Cannot save '\(qualifiedName)': \(error).")
        }
        throw SwiftDataError.modelValidationFailure.because(
            "Cannot save '\(qualifiedName)', which has no value. Set it in the initializer, or give it a default.")
    }
}
