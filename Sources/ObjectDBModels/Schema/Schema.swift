import ObjectDBCore

/// A set of model types, with every type that they are related to.
public final class Schema: Sendable, Hashable {
    /// Three numbers that order the releases of a schema.
    public struct Version: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
        /// The first number.
        public let major: Int
        /// The second number.
        public let minor: Int
        /// The third number.
        public let patch: Int

        /// It traps if a number is negative.
        public init(_ major: Int, _ minor: Int, _ patch: Int) {
            guard min(major, minor, patch) >= 0 else { trap("A schema version cannot have a negative part.") }
            (self.major, self.minor, self.patch) = (major, minor, patch)
        }

        public var description: String { "\(major).\(minor).\(patch)" }

        public static func < (left: Version, right: Version) -> Bool { left.stored < right.stored }

        var stored: SchemaVersion { SchemaVersion(UInt64(major), UInt64(minor), UInt64(patch)) }
    }

    /// One model type.
    public struct Entity: Hashable, Sendable {
        /// The name of the class.
        public let name: String
        /// The stored properties that hold values.
        public let attributes: [Attribute]
        /// The stored properties that hold models.
        public let relationships: [Relationship]
        /// The names in each unique constraint.
        public let uniquenessConstraints: [[String]]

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

    /// The schema of these types and of all that they are related to.
    public init(_ types: [any PersistentModel.Type], version: Version? = nil) {
        classes = _ModelClass.reachable(from: types.map { $0._modelClass })
        declaredVersion = version
    }

    /// The same, with the types one by one.
    public convenience init(_ types: any PersistentModel.Type..., version: Version? = nil) {
        self.init(types, version: version)
    }

    /// The schema of one release, with its version.
    public convenience init(versionedSchema: any VersionedSchema.Type) {
        self.init(versionedSchema.models, version: versionedSchema.declaredVersion)
    }

    /// One for each type.
    public var entities: [Entity] { classes.map(Entity.init) }

    /// The entities, by their names.
    public var entitiesByName: [String: Entity] { Dictionary(entities.map { ($0.name, $0) }) { $1 } }

    public static func == (left: Schema, right: Schema) -> Bool {
        left.version == right.version && Set(left.classes) == Set(right.classes)
    }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(Set(classes))
    }
}

extension Schema {
    /// A property that holds a value.
    public struct Attribute: Hashable, Sendable {
        /// What `@Attribute` takes.
        public struct Option: Sendable {
            enum Kind {
                case unique, externalStorage, ephemeral, forAppleServices
                case transformable(@Sendable () -> ValueTransformer?)
            }

            let kind: Kind

            /// No two objects have the same value. An insert that collides updates the stored object.
            public static let unique: Option = Option(kind: .unique)
            /// The value is loaded only when it is read.
            public static let externalStorage: Option = Option(kind: .externalStorage)
            /// The value is observed, but not stored.
            public static let ephemeral: Option = Option(kind: .ephemeral)
            /// It has no effect, since there is no CloudKit.
            public static let allowsCloudEncryption: Option = Option(kind: .forAppleServices)
            /// It has no effect, since there is no Spotlight.
            public static let spotlight: Option = Option(kind: .forAppleServices)
            /// It has no effect, since there is no history.
            public static let preserveValueOnDeletion: Option = Option(kind: .forAppleServices)

            /// The value is stored as the `Data` that the registered transformer of this class makes of it.
            public static func transformable(by type: ValueTransformer.Type) -> Option {
                Option(
                    kind: .transformable {
                        ValueTransformer.valueTransformerNames().lazy.compactMap(ValueTransformer.named)
                            .first { Swift.type(of: $0) == type }
                    })
            }

            /// The same, with the transformer that is registered under `name`.
            public static func transformable(by name: String) -> Option {
                Option(kind: .transformable { ValueTransformer.named(NSValueTransformerName(name)) })
            }
        }

        /// The name of the property.
        public let name: String
        /// Its name in older versions of the file, or the empty string.
        public let originalName: String
        /// Whether it may be nil.
        public let isOptional: Bool
        /// Whether it is marked `.unique`.
        public let isUnique: Bool
    }

    /// A property that holds other models.
    public struct Relationship: Hashable, Sendable {
        /// What deleting an object does to the objects that the relationship holds.
        public enum DeleteRule: String, Codable, Sendable {
            /// They stay, and stop referring to it.
            case nullify
            /// They are deleted too.
            case cascade
            /// The save fails unless they are deleted or unlinked by then.
            case deny
            /// The same as `nullify`, since a store never keeps a link to a deleted object.
            case noAction
        }

        /// What `@Relationship` takes.
        public struct Option: Sendable {
            let rule: DeleteRule?

            /// No two objects hold the same one.
            public static let unique: Option = Option(rule: nil)
            /// The same as `deleteRule: .nullify`.
            public static let nullify: Option = Option(rule: .nullify)
            /// The same as `deleteRule: .cascade`.
            public static let cascade: Option = Option(rule: .cascade)
            /// The same as `deleteRule: .deny`.
            public static let deny: Option = Option(rule: .deny)
            /// The same as `deleteRule: .noAction`.
            public static let noAction: Option = Option(rule: .noAction)
        }

        /// The name of the property.
        public let name: String
        /// Its name in older versions of the file, or the empty string.
        public let originalName: String
        /// The name of the class that it leads to.
        public let destination: String
        /// The name of its inverse, whether that was declared or inferred.
        public let inverseName: String?
        /// What deleting the object does to those that it holds.
        public let deleteRule: DeleteRule
        /// Whether it holds one model, and not an array.
        public let isToOneRelationship: Bool
    }
}

extension Schema.Entity {
    fileprivate init(_ type: _ModelClass) {
        name = type.name
        uniquenessConstraints = type.indexes.filter { $0.kind == .unique }.map(\.columns)
        attributes = type.attributes.map {
            Schema.Attribute(
                name: $0.name, originalName: $0.originalName ?? "", isOptional: $0.isOptional, isUnique: $0.isUnique)
        }
        relationships = type.relationships.map {
            Schema.Relationship(
                name: $0.name, originalName: $0.originalName ?? "", destination: $0.target.name,
                inverseName: $0.inverse?.name, deleteRule: $0.deleteRule, isToOneRelationship: !$0.isToMany)
        }
    }
}
