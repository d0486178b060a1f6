/// What a subclass sets before `super.init`, when the object has no state yet, since its root class makes that.
public final class _OwnValues {
    private unowned(unsafe) let type: _ModelClass
    private var attributes: [(slot: Int, contents: Slot)] = []
    private var links: [(property: Property, targets: [AnyModel])] = []
    private var isJoined: Bool = false

    /// No values yet, for the properties that `type` declares.
    public init(_ type: _ModelClass) {
        self.type = type
    }

    /// Keeps a value for the class's own property of that number.
    public func set<T>(_ value: T, at number: Int) {
        let property = type.properties[type.firstOwnSlot + number]
        guard property.isRelationship else {
            return attributes.append((property.slot, property.contents(holding: value)))
        }
        links.removeAll { $0.property === property }
        let targets = property.models(in: value)
        if !targets.isEmpty { links.append((property, targets)) }
    }

    /// The slot of the class's own property of that number.
    public func slot(_ number: Int, of model: some PersistentModel) -> Int {
        // The initializer of a superclass may call code that uses the property.
        if !isJoined { join(model) }
        return type.firstOwnSlot + number
    }

    /// Makes the object's state one of this class, and gives it the values.
    /// - Parameter asDefaults: Whether to leave alone the objects that it links to, as a fetch must.
    public func join(_ model: some PersistentModel, asDefaults: Bool = false) {
        guard !isJoined else { return }
        isJoined = true
        let state = model._modelState
        state.locked {
            state.extend(to: type)
            for (slot, contents) in attributes { state.slots[slot] = contents }
        }
        for (property, targets) in links {
            if asDefaults { state.setDefault(targets, in: property) } else { model.relate(property, to: targets) }
        }
        (attributes, links) = ([], [])
    }
}
