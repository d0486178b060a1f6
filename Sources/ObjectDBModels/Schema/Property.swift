import ObjectDBCore

/// One managed property of a model class. It does not change once its class is resolved.
final class Property {
    let name: String
    let keyPath: AnyKeyPath
    /// Its slot in an object's state.
    var slot: Int = 0
    unowned(unsafe) var owner: _ModelClass!
    let valueType: Any.Type
    var originalName: String?
    var isOptional: Bool
    var isUnique: Bool = false
    var isFullText: Bool = false

    // Attributes.
    /// Nil for a relationship, and for an ephemeral attribute.
    var codec: AnyCodec?
    /// Whether it is marked `.externalStorage`.
    var hasExternalStorage: Bool = false
    /// Whether the value is loaded only when it is read.
    var isExternal: Bool = false
    var isEphemeral: Bool = false
    /// Changing it has the stored values checked again.
    var hashModifier: String?

    // Relationships.
    var linkType: (any _Linkable.Type)? {
        didSet { (isRelationship, isToMany) = (linkType != nil, linkType?._isToMany == true) }
    }
    private(set) var isRelationship: Bool = false
    private(set) var isToMany: Bool = false
    /// Turns models into a value of the property's type, and back. It is a `LinkCodec` of that type.
    var linkCodec: AnyObject?
    var deleteRule: Schema.Relationship.DeleteRule = .nullify
    var countLimits: (minimum: Int, maximum: Int) = (0, 0)
    var declaredInverse: AnyKeyPath?
    var inverse: Property?
    var resolvedTarget: _ModelClass?
    /// Whether an object keeps the targets that it has loaded. It does wherever that cannot make a cycle.
    var retainsTargets: Bool = false

    init<Root, T>(_ name: String, _ keyPath: KeyPath<Root, T>) {
        self.name = name
        self.keyPath = keyPath
        valueType = T.self
        isOptional = T.self is any AnyOptional.Type
    }

    /// Its name in the table of its hierarchy.
    var columnName: String { owner.superclass == nil ? name : qualifiedName }

    var qualifiedName: String { "\(owner.name).\(name)" }

    var isRequiredToOne: Bool { isRelationship && !isToMany && !isOptional }

    var hasCountLimits: Bool { isRequiredToOne || countLimits != (0, 0) }

    /// The class that a relationship leads to.
    var target: _ModelClass { resolvedTarget ?? linkType?._target._modelClass ?? owner }

    /// The objects in a value of a relationship's type.
    func models<T>(in value: T) -> [AnyModel] {
        linkCodec.map { unsafeDowncast($0, to: LinkCodec<T>.self).models(value) } ?? []
    }

    /// What the slot of an attribute holds for a value.
    @inline(__always)
    func contents<T>(holding value: T) -> Slot {
        guard let codec, codec.kind != .encoded,
            let stored = try? unsafeDowncast(codec, to: Codec<T>.self).encode(value)
        else { return .object(value) }
        return .value(stored)
    }

    /// The Swift value of a stored one, which an earlier form of the type may have written.
    /// - Throws: An error that names the property and the value, if nothing can stand for that.
    func read(_ stored: Value) throws -> Any {
        var cause = "that type cannot hold it"
        if let value = try? codec?.decode(any: stored) { return value }
        do {
            let mended = try codec?.mend?(stored) { self.owner.makeDefault(at: self.slot) } ?? stored
            if isOptional || !mended.isNull, let value = try codec?.decode(any: mended) { return value }
        } catch {
            cause = "\(error)"
        }
        throw SwiftDataError.loadIssueModelContainer.because(
            "Cannot read \(stored) from '\(qualifiedName)' as \(valueType): \(cause). "
                + "Keep the type able to read its old values, or convert them in a migration stage.")
    }

    /// The stored form of what a slot holds. It throws if there is none, or if that could not be read back.
    @inline(__always)
    func valueToSave(of slot: Slot) throws -> Value {
        let value = try storedValue(of: slot)
        guard let codec, !codec.alwaysReadsBack else { return value }
        // An object that is saved again after its deletion may hold a value as an earlier form of the type stored it.
        if case .value = slot, let current = try? codec.encode(any: read(value)) { return current }
        try checkThatItReadsBack(value, with: codec)
        return value
    }

    private func checkThatItReadsBack(_ value: Value, with codec: AnyCodec) throws {
        var cause = "that type cannot hold it"
        do { if try codec.decode(any: value) != nil { return } } catch { cause = "\(error)" }
        throw SwiftDataError.modelValidationFailure.because(
            "Cannot save '\(qualifiedName)': \(value) could not be read back as \(valueType): \(cause).")
    }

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

extension Property: Hashable {
    static func == (left: Property, right: Property) -> Bool { left === right }

    func hash(into hasher: inout Hasher) {
        hasher.combine(ObjectIdentifier(self))
    }
}
