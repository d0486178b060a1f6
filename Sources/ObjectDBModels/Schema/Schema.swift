import ObjectDBCore

/// A set of model types, with every type that they are related to or inherit from. Subclasses have to be listed.
public final class Schema: Sendable, Hashable {
    /// Three numbers that order the releases of a schema.
    public struct Version: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
        /// The first of the three numbers, which outranks the others.
        public let major: Int
        /// The second of the three numbers, which orders versions with the same ``major``.
        public let minor: Int
        /// The last of the three numbers, which orders versions with the same ``major`` and ``minor``.
        public let patch: Int

        /// Creates a version. It traps if a number is negative.
        public init(_ major: Int, _ minor: Int, _ patch: Int) {
            guard min(major, minor, patch) >= 0 else { trap("A schema version cannot have a negative part.") }
            (self.major, self.minor, self.patch) = (major, minor, patch)
        }

        public var description: String { "\(major).\(minor).\(patch)" }

        public static func < (left: Version, right: Version) -> Bool { left.stored < right.stored }

        var stored: SchemaVersion { SchemaVersion(UInt64(major), UInt64(minor), UInt64(patch)) }
    }

    /// The stored properties and the constraints of one model class.
    public struct Entity: Hashable, Sendable {
        /// The name of the class.
        public let name: String
        /// The name of the model that it inherits from, if there is one.
        public let superentityName: String?
        /// The stored properties that hold values.
        public let attributes: [Attribute]
        /// The stored properties that hold models.
        public let relationships: [Relationship]
        /// The names in each unique constraint.
        public let uniquenessConstraints: [[String]]

        /// The attributes, and then the relationships.
        public var properties: [any SchemaProperty] { attributes + relationships }

        /// The attributes and the relationships, as ``properties`` has them. Transient properties are in neither.
        public var storedProperties: [any SchemaProperty] { properties }

        /// The attributes, by their names.
        public var attributesByName: [String: Attribute] { Dictionary(attributes.map { ($0.name, $0) }) { $1 } }

        /// The relationships, by their names.
        public var relationshipsByName: [String: Relationship] {
            Dictionary(relationships.map { ($0.name, $0) }) { $1 }
        }
    }

    /// The version that was given, or else 1.0.0.
    public var version: Version { declaredVersion ?? Version(1, 0, 0) }

    let declaredVersion: Version?
    let classes: [_ModelClass]
    /// The types that were listed, which may be subclasses of those.
    let types: [any PersistentModel.Type]

    /// The schema of these types and of all that they are related to.
    public init(_ types: [any PersistentModel.Type], version: Version? = nil) {
        classes = _ModelClass.reachable(from: types.map { $0._modelClass })
        self.types = types
        declaredVersion = version
    }

    /// The schema of the types listed, and of all that they are related to.
    public convenience init(_ types: any PersistentModel.Type..., version: Version? = nil) {
        self.init(types, version: version)
    }

    /// The schema of one release, with its version.
    public convenience init(versionedSchema: any VersionedSchema.Type) {
        self.init(versionedSchema.models, version: versionedSchema.declaredVersion)
    }

    /// An entity for each model type.
    public var entities: [Entity] { classes.map(Entity.init) }

    /// The entities, by their names.
    public var entitiesByName: [String: Entity] { Dictionary(entities.map { ($0.name, $0) }) { $1 } }

    /// The name under which a type's objects are stored.
    public static func entityName<T: PersistentModel>(for type: T.Type) -> String { type._modelClass.name }

    /// The entity of a type, if the schema has it.
    public func entity<T: PersistentModel>(for type: T.Type) -> Entity? {
        classes.contains(type._modelClass) ? Entity(type._modelClass) : nil
    }

    public static func == (left: Schema, right: Schema) -> Bool {
        left.version == right.version && Set(left.classes) == Set(right.classes)
    }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(Set(classes))
    }
}

extension Schema.Entity {
    fileprivate init(_ type: _ModelClass) {
        name = type.name
        superentityName = type.superclass?.name
        uniquenessConstraints = type.indexes.filter { $0.kind == .unique }.map(\.columns)
        attributes = type.attributes.map(Schema.Attribute.init)
        relationships = type.relationships.map(Schema.Relationship.init)
    }
}
