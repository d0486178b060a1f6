import ObjectDBCore
import Synchronization

/// What is known of one `@Model` class. There is one for each, for the life of the process.
///
/// `@unchecked Sendable`: after `init` only `resolve` changes it, once, under a lock, before those parts are read.
public final class _ModelClass: @unchecked Sendable {
    /// The column that holds each row's `PersistentIdentifier`.
    static let identifierColumn: String = ColumnSchema.generatedKeyName
    private static let resolving: NSLock = NSLock()

    let type: any PersistentModel.Type
    let name: String
    /// By slot.
    let properties: [Property]
    /// The properties that are stored as values.
    let attributes: [Property]
    let relationships: [Property]
    let indexes: [Entity.Index]
    /// The to-one relationships that are part of a unique constraint.
    let uniqueLinks: [Property]
    /// Whether any property is not simply read with its object.
    let hasLazyProperties: Bool
    /// Whether a save has to count the targets of any relationship.
    let hasCountLimits: Bool
    /// A bit for each of the first 64 slots, which is set if it holds a value that is stored as itself.
    let primitiveSlots: UInt64
    /// The slots of a new object.
    let blankSlots: [Slot]
    /// What keeps the class from being stored.
    var faults: [String] = []
    /// What key paths have been found to mean, other than those that the properties were declared with.
    let knownKeyPaths: Guarded<[KeyPathMeaning]> = Guarded([])
    private let isResolved: Atomic<Bool> = Atomic(false)

    /// `@Model` writes the one call of this for each class.
    public init(_ type: any PersistentModel.Type, members describe: (_ModelMember.List) -> Void) {
        let members = _ModelMember.List()
        describe(members)
        self.type = type
        name = String(describing: type)
        properties = members.properties
        attributes = properties.filter { $0.codec != nil }
        relationships = properties.filter(\.isRelationship)
        blankSlots = properties.map { $0.isToMany || !$0.isOptional && !$0.isRelationship ? .unloaded : .value(.null) }
        hasCountLimits = relationships.contains(where: \.hasCountLimits)
        hasLazyProperties = properties.contains { $0.isRelationship || $0.isExternal || $0.isEphemeral }
        primitiveSlots = properties.enumerated().reduce(0) {
            $1.element.codec?.kind == .primitive ? $0 | 1 << $1.offset : $0
        }
        let declared = members.indexes.map { index in
            Entity.Index(
                index.keyPaths.map { path in members.properties.first { $0.keyPath == path }?.name ?? "\(path)" },
                kind: index.kind)
        }
        var seen: Set<Entity.Index> = []
        let texts = properties.filter(\.isFullText).map { Entity.Index([$0.name], kind: .text) }
        indexes = (properties.filter(\.isUnique).map { Entity.Index([$0.name], kind: .unique) } + declared + texts)
            .filter { seen.insert($0).inserted }
        let uniqueNames = indexes.filter { $0.kind == .unique }.flatMap(\.columns)
        uniqueLinks = relationships.filter { !$0.isToMany && uniqueNames.contains($0.name) }
        for (slot, property) in properties.enumerated() {
            (property.owner, property.slot) = (self, slot)
        }
    }

    var hasUniqueLinks: Bool { !uniqueLinks.isEmpty }

    /// The relationships that deleting an object can cascade along, from this class and from those that it reaches.
    var cascadingRelationships: [Property] {
        Self.closure(of: [self]) { $0.deleteRule == .cascade }.flatMap(\.relationships).filter {
            $0.deleteRule == .cascade
        }
    }

    /// The error for a subclass, whose own properties there would be no place for.
    func refusal(of subclass: Any.Type) -> SwiftDataError {
        SwiftDataError.modelValidationFailure.because(
            "'\(subclass)' is a subclass of the model '\(name)', and cannot be stored. Make it a model of its own.")
    }

    /// A deleted object, to stand for one that the store does not have.
    func makeMissing(identifier: ObjectIdValue? = nil) -> AnyModel {
        let missing = makeBlank()
        let state = missing._modelState
        state.assume(identifier ?? state.identifier, under: state.lock)
        state.leave()
        return missing
    }

    /// An object with the class's defaults and nothing else.
    func makeBlank() -> AnyModel { type.init(_blank: _Blank()) }

    /// The classes and all that they lead to, each once, with their inverses resolved.
    static func reachable(from roots: [_ModelClass]) -> [_ModelClass] {
        let classes = closure(of: roots) { _ in true }
        for type in classes { type.resolve() }
        return classes
    }

    /// Pairs relationships with their inverses. It cannot happen in `init`, since classes refer to each other.
    @inline(__always)
    func resolve() {
        guard !isResolved.load(ordering: .acquiring) else { return }
        let classes = Self.closure(of: [self]) { _ in true }
        Self.resolving.withLock {
            let fresh = classes.filter { !$0.isResolved.load(ordering: .relaxed) }
            let relationships = fresh.flatMap(\.relationships)
            for property in relationships { property.resolvedTarget = property.target }
            for property in relationships { property.pairWithDeclaredInverse() }
            for property in relationships { property.inferInverse() }
            for property in relationships where property.leadsDown {
                property.retainsTargets = !Self.closure(of: [property.target], along: \.leadsDown).contains(
                    property.owner)
            }
            for type in fresh { type.isResolved.store(true, ordering: .releasing) }
        }
    }

    private static func closure(of roots: [_ModelClass], along follows: (Property) -> Bool) -> [_ModelClass] {
        var found: [_ModelClass] = []
        var waiting: [_ModelClass] = roots.reversed()
        while let next = waiting.popLast() {
            guard !found.contains(next) else { continue }
            found.append(next)
            waiting.insert(contentsOf: next.relationships.filter(follows).map(\.target), at: 0)
        }
        return found
    }
}

extension _ModelClass: Hashable {
    public static func == (left: _ModelClass, right: _ModelClass) -> Bool { left === right }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(ObjectIdentifier(self))
    }
}

extension Property {
    /// Whether the relationship goes from an owner to its parts, as far as its shape tells.
    fileprivate var leadsDown: Bool { isToMany || deleteRule == .cascade || inverse == nil }

    fileprivate func pairWithDeclaredInverse() {
        guard let declaredInverse else { return }
        guard let other = target.declaredProperty(at: declaredInverse), other.isRelationship, other.target === owner
        else {
            return owner.faults.append(
                "The inverse of '\(qualifiedName)' must be a relationship from '\(target.name)' to '\(owner.name)'.")
        }
        guard (inverse ?? other) === other, (other.inverse ?? self) === self else {
            return owner.faults.append("'\(qualifiedName)' and another relationship claim the same inverse.")
        }
        (inverse, other.inverse) = (other, self)
    }

    /// Two relationships are paired when they are the only unpaired ones between their classes. Within one class that
    /// takes a to-one and a to-many, since `mother` and `father` are no inverses.
    fileprivate func inferInverse() {
        guard inverse == nil else { return }
        let ours = owner.relationships.filter { $0.inverse == nil && $0.target === target }
        let theirs = target.relationships.filter { $0.inverse == nil && $0.target === owner && $0 !== self }
        guard theirs.count == 1, target === owner ? theirs[0].isToMany != isToMany : ours.count == 1 else { return }
        (inverse, theirs[0].inverse) = (theirs[0], self)
    }
}
