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
    /// The model that it inherits from, and is stored with.
    let superclass: _ModelClass?
    /// The class whose table it shares, or else itself.
    private(set) unowned(unsafe) var root: _ModelClass!
    /// The inherited properties come before this one.
    let firstOwnSlot: Int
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
        let parent = _getSuperclass(type) as? any PersistentModel.Type
        superclass = parent?._modelClass
        let inherited = superclass?.properties ?? []
        firstOwnSlot = inherited.count
        properties = inherited + members.properties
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
                index.keyPaths.map { path in
                    (members.properties.first { $0.keyPath == path } ?? inherited.first { $0.isInherited(at: path) })?
                        .name ?? "\(path)"
                },
                kind: index.kind)
        }
        var seen: Set<Entity.Index> = []
        let texts = properties.filter(\.isFullText).map { Entity.Index([$0.name], kind: .text) }
        let unique = properties.filter(\.isUnique).map { Entity.Index([$0.name], kind: .unique) }
        indexes = ((superclass?.indexes ?? []) + unique + declared + texts)
            .filter { seen.insert($0).inserted }
        let uniqueNames = indexes.filter { $0.kind == .unique }.flatMap(\.columns)
        uniqueLinks = relationships.filter { !$0.isToMany && uniqueNames.contains($0.name) }
        root = superclass?.root ?? self
        for (slot, property) in properties.enumerated().dropFirst(firstOwnSlot) {
            (property.owner, property.slot) = (self, slot)
        }
        if let parent, let superclass, parent != superclass.type {
            faults.append(superclass.refusal(of: parent).description)
        }
    }

    var hasUniqueLinks: Bool { !uniqueLinks.isEmpty }

    /// The properties that it does not inherit.
    var ownProperties: ArraySlice<Property> { properties[firstOwnSlot...] }

    /// Whether it is `other`, or inherits from it.
    func isKind(of other: _ModelClass) -> Bool { self === other || superclass?.isKind(of: other) == true }

    /// The relationships that deleting an object can cascade along, from this class and from those that it reaches.
    /// - Parameter subclasses: Those that the objects may be of.
    func cascadingRelationships(among subclasses: [_ModelClass]) -> [Property] {
        Self.closure(of: [self], among: subclasses) { $0.deleteRule == .cascade }.flatMap(\.relationships).filter {
            $0.deleteRule == .cascade
        }
    }

    /// The error for a subclass without `@Model`, whose own properties there would be no place for.
    func refusal(of subclass: Any.Type) -> SwiftDataError {
        SwiftDataError.modelValidationFailure.because(
            "'\(subclass)' is a subclass of the model '\(name)', and cannot be stored. Mark it @Model too.")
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
    /// - Parameter subclasses: Those to add where their hierarchy is reached. Superclasses always are.
    static func reachable(from roots: [_ModelClass], among subclasses: [_ModelClass] = []) -> [_ModelClass] {
        let classes = closure(of: roots, among: subclasses) { _ in true }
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
            let relationships = fresh.flatMap(\.ownProperties).filter(\.isRelationship)
            for property in relationships { property.resolvedTarget = property.target }
            for property in relationships { property.pairWithDeclaredInverse() }
            for property in relationships { property.inferInverse() }
            // No one knows all the subclasses, and so the cycles that their relationships could make.
            for property in relationships where property.leadsDown && property.owner.superclass == nil {
                property.retainsTargets = !Self.closure(of: [property.target], along: \.leadsDown).contains(
                    property.owner)
            }
            for type in fresh { type.isResolved.store(true, ordering: .releasing) }
        }
    }

    private static func closure(
        of roots: [_ModelClass], among subclasses: [_ModelClass] = [], along follows: (Property) -> Bool
    ) -> [_ModelClass] {
        var found: [_ModelClass] = []
        var waiting: [_ModelClass] = roots.reversed()
        while let next = waiting.popLast() {
            guard !found.contains(next) else { continue }
            found.append(next)
            waiting.insert(contentsOf: next.relationships.filter(follows).map(\.target), at: 0)
            waiting.insert(contentsOf: subclasses.filter { $0.root === next }, at: 0)
            if let superclass = next.superclass { waiting.append(superclass) }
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
        guard let other = target.declaredProperty(at: declaredInverse), other.isRelationship, other.target === owner,
            other.owner === target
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
        let ours = owner.relationships.filter { $0.inverse == nil && $0.owner === owner && $0.target === target }
        let theirs = target.relationships.filter {
            $0.inverse == nil && $0.owner === target && $0.target === owner && $0 !== self
        }
        guard theirs.count == 1, target === owner ? theirs[0].isToMany != isToMany : ours.count == 1 else { return }
        (inverse, theirs[0].inverse) = (theirs[0], self)
    }
}
