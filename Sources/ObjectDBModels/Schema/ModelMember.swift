import ObjectDBCore

/// A property or a constraint, as `@Model` describes it. The overloads refuse types that cannot be stored.
public struct _ModelMember {
    /// Collects the members of a class, a statement at a time, which keeps them cheap to type-check.
    public final class List {
        var properties: [Property] = []
        var indexes: [(keyPaths: [AnyKeyPath], kind: IndexKind)] = []

        /// Properties take their slots in the order that they are added.
        public func add(_ member: _ModelMember) {
            if let property = member.property { properties.append(property) }
            indexes += member.indexes
        }
    }

    private var property: Property?
    private var indexes: [(keyPaths: [AnyKeyPath], kind: IndexKind)] = []

    /// A property with no attribute. A model is linked to, and any other `Codable` value is stored.
    public static func stored<Root, T: Codable>(_ name: String, _ keyPath: KeyPath<Root, T>) -> Self {
        attribute(name, keyPath)
    }

    public static func stored<Root, T: _Linkable>(_ name: String, _ keyPath: KeyPath<Root, T>) -> Self {
        relationship(name, keyPath)
    }

    public static func stored<Root, T: Codable & _Linkable>(_ name: String, _ keyPath: KeyPath<Root, T>) -> Self {
        relationship(name, keyPath)
    }

    @available(
        *, unavailable,
        message: "this type cannot be stored; make it Codable or a @Model, or mark the property @Transient"
    )
    public static func stored<Root, T>(_ name: String, _ keyPath: KeyPath<Root, T>) -> Self { Self() }

    /// A property marked `@Attribute`.
    public static func attribute<Root, T: Codable>(
        _ name: String, _ keyPath: KeyPath<Root, T>, _ options: Schema.Attribute.Option..., originalName: String? = nil,
        hashModifier: String? = nil
    ) -> Self {
        Self(name, keyPath, options: options, originalName: originalName, hashModifier: hashModifier)
    }

    /// A model is linked to even under `@Attribute`, and even if it is `Codable`, which would otherwise store a copy.
    public static func attribute<Root, T: Codable & _Linkable>(
        _ name: String, _ keyPath: KeyPath<Root, T>, _ options: Schema.Attribute.Option..., originalName: String? = nil,
        hashModifier: String? = nil
    ) -> Self {
        let member = relationship(name, keyPath, originalName: originalName)
        member.property?.isUnique = options.contains { if case .unique = $0.kind { true } else { false } }
        member.property?.isFullText = options.contains { if case .fullText = $0.kind { true } else { false } }
        return member
    }

    /// An attribute that is transformable or ephemeral, and so may be of any type.
    public static func unchecked<Root, T>(
        _ name: String, _ keyPath: KeyPath<Root, T>, _ options: Schema.Attribute.Option..., originalName: String? = nil,
        hashModifier: String? = nil
    ) -> Self {
        Self(name, keyPath, options: options, originalName: originalName, hashModifier: hashModifier)
    }

    /// A property marked `@Relationship`.
    public static func relationship<Root, T: _Linkable>(
        _ name: String, _ keyPath: KeyPath<Root, T>, _ options: Schema.Relationship.Option...,
        deleteRule: Schema.Relationship.DeleteRule = .nullify, minimumModelCount: Int? = 0,
        maximumModelCount: Int? = 0, originalName: String? = nil, inverse: AnyKeyPath? = nil,
        hashModifier: String? = nil
    ) -> Self {
        let property = Property(name, keyPath)
        property.linkType = T.self
        property.linkCodec = LinkCodec<T>()
        property.deleteRule = options.compactMap(\.rule).last ?? deleteRule
        property.isUnique = options.contains { $0.rule == nil }
        property.countLimits = (minimumModelCount ?? 0, maximumModelCount ?? 0)
        property.originalName = originalName
        property.declaredInverse = inverse
        return Self(property: property)
    }

    /// A `#Unique` declaration.
    public static func unique<Root>(on type: Root.Type, _ lists: [PartialKeyPath<Root>]...) -> Self {
        Self(indexes: lists.map { ($0, .unique) })
    }

    /// An `#Index` declaration.
    public static func index<Root>(on type: Root.Type, _ lists: [PartialKeyPath<Root>]...) -> Self {
        Self(indexes: lists.map { ($0, .plain) })
    }

    /// An `#Index` declaration that names the kinds.
    public static func index<Root>(
        on type: Root.Type, _ first: Schema.Index<Root>.Types<Root>, _ others: Schema.Index<Root>.Types<Root>...
    ) -> Self {
        let lists: [[PartialKeyPath<Root>]] = ([first] + others).flatMap { index in
            switch index {
            case .binary(let keyPaths): [keyPaths]
            case .rtree(let keyPaths): keyPaths.map { [$0] }
            }
        }
        return Self(indexes: lists.map { ($0, .plain) })
    }
}

extension _ModelMember {
    private init<Root, T>(
        _ name: String, _ keyPath: KeyPath<Root, T>, options: [Schema.Attribute.Option], originalName: String?,
        hashModifier: String?
    ) {
        let property = Property(name, keyPath)
        var transformer: ((Any.Type) -> ValueTransformer?)?
        for option in options {
            switch option.kind {
            case .unique: property.isUnique = true
            case .fullText: property.isFullText = true
            case .externalStorage: property.hasExternalStorage = true
            case .ephemeral: property.isEphemeral = true
            case .transformable(let find): transformer = find
            case .forAppleServices: break
            }
        }
        property.originalName = originalName
        property.hashModifier = hashModifier
        property.codec = property.isEphemeral ? nil : AnyCodec.make(for: T.self, transformer: transformer)
        // The row may be gone by the first read, and then there must be something to give.
        property.isExternal = property.hasExternalStorage && property.codec?.emptyContents != nil
        self.init(property: property)
    }
}
