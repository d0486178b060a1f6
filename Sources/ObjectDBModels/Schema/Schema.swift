import ObjectDBCore

/// A set of model types, with every type that they are related to.
public final class Schema: Sendable, Hashable {
    public struct Version: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
        public let major: Int
        public let minor: Int
        public let patch: Int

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
        public let name: String
        public let attributes: [Attribute]
        public let relationships: [Relationship]
        /// The names in each unique constraint.
        public let uniquenessConstraints: [[String]]

        public var attributesByName: [String: Attribute] { Dictionary(attributes.map { ($0.name, $0) }) { $1 } }

        public var relationshipsByName: [String: Relationship] {
            Dictionary(relationships.map { ($0.name, $0) }) { $1 }
        }
    }

    /// The version that was given, or else 1.0.0.
    public var version: Version { declaredVersion ?? Version(1, 0, 0) }

    let declaredVersion: Version?
    let classes: [_ModelClass]

    public init(_ types: [any PersistentModel.Type], version: Version? = nil) {
        classes = _ModelClass.reachable(from: types.map { $0._modelClass })
        declaredVersion = version
    }

    public convenience init(_ types: any PersistentModel.Type..., version: Version? = nil) {
        self.init(types, version: version)
    }

    public convenience init(versionedSchema: any VersionedSchema.Type) {
        self.init(versionedSchema.models, version: versionedSchema.declaredVersion)
    }

    public var entities: [Entity] { classes.map(Entity.init) }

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

        public let name: String
        public let originalName: String
        public let isOptional: Bool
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

        public struct Option: Sendable {
            let rule: DeleteRule?

            /// No two objects hold the same one.
            public static let unique: Option = Option(rule: nil)
            /// The first spellings of `deleteRule:`.
            public static let nullify: Option = Option(rule: .nullify)
            public static let cascade: Option = Option(rule: .cascade)
            public static let deny: Option = Option(rule: .deny)
            public static let noAction: Option = Option(rule: .noAction)
        }

        public let name: String
        public let originalName: String
        public let destination: String
        public let inverseName: String?
        public let deleteRule: DeleteRule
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
