/// An attribute or a relationship of an entity.
public protocol SchemaProperty: Hashable, Sendable {
    /// The name of the property.
    var name: String { get }
    /// The property's name in older versions of the file, or the empty string.
    var originalName: String { get }
    /// Whether it may be nil.
    var isOptional: Bool { get }
    /// Whether it is marked `.unique`.
    var isUnique: Bool { get }
}

extension SchemaProperty {
    /// Whether it holds a value.
    public var isAttribute: Bool { self is Schema.Attribute }

    /// Whether it holds models.
    public var isRelationship: Bool { self is Schema.Relationship }
}

extension Schema {
    /// A stored property of a model class.
    public struct PropertyMetadata {
        /// The name of the property.
        public let name: String
        /// The key path from a model to the property.
        public let keypath: AnyKeyPath
        /// The attribute or the relationship that the property is, or nil if it is ephemeral.
        public let metadata: (any SchemaProperty)?

        init(_ property: Property) {
            (name, keypath) = (property.name, property.keyPath)
            metadata =
                property.isRelationship ? Relationship(property) : property.isEphemeral ? nil : Attribute(property)
        }
    }

    /// The kinds of index that `#Index` takes.
    public enum Index<T: PersistentModel> {
        /// An index, with its kind and its properties.
        public enum Types<Model: PersistentModel> {
            /// An ordered index of a list of properties.
            case binary([PartialKeyPath<Model>])
            /// An ordered index of each of the properties, which stands in for an R-tree.
            case rtree([PartialKeyPath<Model>])
        }
    }

    /// A property that holds a value.
    public struct Attribute: SchemaProperty {
        /// What `@Attribute` takes.
        public struct Option: Sendable {
            enum Kind {
                case unique, fullText, externalStorage, ephemeral, forAppleServices
                /// It finds the transformer for a type of value.
                case transformable(@Sendable (Any.Type) -> ValueTransformer?)
            }

            let kind: Kind

            /// No two objects have the same value. An insert that collides updates the stored object.
            public static let unique: Option = Option(kind: .unique)
            /// The string has an index of its words, for ``TextSearch`` and `FetchDescriptor.searching(_:for:)`.
            public static let fullText: Option = Option(kind: .fullText)
            /// The value is loaded only when it is read. If its object is deleted elsewhere first, it reads as empty.
            ///
            /// A required type that has no empty value, such as a struct, is loaded with its object all the same.
            public static let externalStorage: Option = Option(kind: .externalStorage)
            /// The value is observed, but not stored.
            public static let ephemeral: Option = Option(kind: .ephemeral)
            /// An option that has no effect, since there is no CloudKit.
            public static let allowsCloudEncryption: Option = Option(kind: .forAppleServices)
            /// An option that has no effect, since there is no Spotlight.
            public static let spotlight: Option = Option(kind: .forAppleServices)
            /// An option that has no effect, since there is no history.
            public static let preserveValueOnDeletion: Option = Option(kind: .forAppleServices)

            /// The value is stored as the `Data` that the registered transformer of this class makes of it.
            public static func transformable(by type: ValueTransformer.Type) -> Option {
                Option(
                    kind: .transformable { _ in
                        ValueTransformer.valueTransformerNames().lazy.compactMap(ValueTransformer.named)
                            .first { Swift.type(of: $0) == type }
                    })
            }

            /// Stores the value as the data that the transformer registered under `name` makes of it.
            ///
            /// Foundation's own archiving transformers, such as `NSSecureUnarchiveFromData`, serve any `Codable` type.
            public static func transformable(by name: String) -> Option {
                let isBuiltIn = ["NSSecureUnarchiveFromData", "NSKeyedUnarchiveFromData"].contains {
                    [$0, $0 + "Transformer", $0 + "TransformerName"].contains(name)
                }
                return Option(
                    kind: .transformable { type in
                        ValueTransformer.named(NSValueTransformerName(name))
                            ?? (isBuiltIn ? (type as? any Codable.Type)?.archiveTransformer : nil)
                    })
            }
        }

        /// The name of the property.
        public let name: String
        /// The property's name in older versions of the file, or the empty string.
        public let originalName: String
        /// Whether it may be nil.
        public let isOptional: Bool
        /// Whether it is marked `.unique`.
        public let isUnique: Bool
    }

    /// A property that holds other models.
    public struct Relationship: SchemaProperty {
        /// What deleting an object does to the objects that the relationship holds.
        public enum DeleteRule: String, Codable, Sendable {
            /// The related objects stay, and stop referring to the deleted one.
            case nullify
            /// The related objects are deleted too.
            case cascade
            /// The save fails unless the related objects are deleted or unlinked by then.
            case deny
            /// Acts as `nullify`, since a store never keeps a link to a deleted object.
            case noAction
        }

        /// What `@Relationship` takes.
        public struct Option: Sendable {
            let rule: DeleteRule?

            /// No two objects hold the same model in this relationship.
            public static let unique: Option = Option(rule: nil)
            /// Another spelling of `deleteRule: .nullify`.
            public static let nullify: Option = Option(rule: .nullify)
            /// Another spelling of `deleteRule: .cascade`.
            public static let cascade: Option = Option(rule: .cascade)
            /// Another spelling of `deleteRule: .deny`.
            public static let deny: Option = Option(rule: .deny)
            /// Another spelling of `deleteRule: .noAction`.
            public static let noAction: Option = Option(rule: .noAction)
        }

        /// The name of the property.
        public let name: String
        /// The property's name in older versions of the file, or the empty string.
        public let originalName: String
        /// The name of the class that it leads to.
        public let destination: String
        /// The name of its inverse, whether that was declared or inferred.
        public let inverseName: String?
        /// What deleting the object does to those that it holds.
        public let deleteRule: DeleteRule
        /// Whether it holds one model, and not an array.
        public let isToOneRelationship: Bool
        public let isOptional: Bool
        public let isUnique: Bool
    }
}

extension Schema.Attribute {
    init(_ property: Property) {
        self.init(
            name: property.name, originalName: property.originalName ?? "", isOptional: property.isOptional,
            isUnique: property.isUnique)
    }
}

extension Schema.Relationship {
    init(_ property: Property) {
        self.init(
            name: property.name, originalName: property.originalName ?? "", destination: property.target.name,
            inverseName: property.inverse?.name, deleteRule: property.deleteRule,
            isToOneRelationship: !property.isToMany,
            isOptional: property.isOptional, isUnique: property.isUnique)
    }
}
