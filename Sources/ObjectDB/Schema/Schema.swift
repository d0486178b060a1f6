import ObjectDBCore

/// The classes of a Realm.
public struct Schema: Sendable, Equatable, CustomStringConvertible {
    /// The classes, sorted by name.
    public let objectSchema: [ObjectSchema]

    init(_ classes: [ClassInfo]) {
        objectSchema = classes.map(ObjectSchema.init)
    }

    /// The class of that name, if the schema has it.
    public subscript(className: String) -> ObjectSchema? { objectSchema.first { $0.className == className } }

    public var description: String { objectSchema.map(\.description).joined(separator: "\n") }
}

/// The stored properties of one class.
public struct ObjectSchema: Sendable, Equatable, CustomStringConvertible {
    let info: ClassInfo

    /// The name that the program uses.
    public var className: String { info.name }

    /// The model class, or ``DynamicObject`` where there is none.
    public var objectClass: AnyClass { info.type }

    /// Whether each object belongs to another.
    public var isEmbedded: Bool { info.isEmbedded }

    /// The class that it inherits from, if the two are stored together.
    package var superclassName: String? { info.superclass?.name }
    /// Whether the class can be written and not read. It is always false, since only Sync has such classes.
    public var isAsymmetric: Bool { false }
    /// The stored properties in the order of their declarations, without the backlinks.
    public var properties: [Property] { info.properties.filter { !$0.isBacklinks }.map(Property.init) }

    /// The primary key, or nil if the class has none.
    public var primaryKeyProperty: Property? { info.primaryKey.map { Property(info: info.properties[$0]) } }

    /// The property or the backlinks of that name, if the class has them.
    public subscript(propertyName: String) -> Property? {
        info.position(of: propertyName).map { Property(info: info.properties[$0]) }
    }

    public var description: String { "\(className) {\n" + properties.map { "\t\($0)\n" }.joined() + "}" }

    public static func == (left: ObjectSchema, right: ObjectSchema) -> Bool {
        left.className == right.className && left.isEmbedded == right.isEmbedded && left.properties == right.properties
            && left.superclassName == right.superclassName
    }
}

/// One property of a class.
public struct Property: Sendable, Equatable, CustomStringConvertible {
    let info: PropertyInfo

    /// The name in the model.
    public var name: String { info.name }

    /// The name in the file, which `propertiesMapping()` can make differ from ``name``.
    public var columnName: String { info.isBacklinks ? name : info.columnName }

    /// The type of the value, or of a collection's elements.
    public var type: PropertyType { info.isBacklinks ? .linkingObjects : PropertyType(info.type.value) }

    /// Whether it is a list, or backlinks.
    public var isArray: Bool { info.type.shape == .list }

    /// Whether it is a set.
    public var isSet: Bool { info.type.shape == .set }

    /// Whether it is a map.
    public var isMap: Bool { info.type.shape == .map }

    /// Whether the property has an index of its own, as a primary key and a unique property do too.
    public var isIndexed: Bool { !info.options.isDisjoint(with: [.indexed, .primaryKey, .unique]) }

    /// Whether the value, or an element of the collection, may be nil.
    public var isOptional: Bool { info.type.isOptional && info.type.value != .any }

    /// The class that a link, or a collection of links, leads to.
    public var objectClassName: String? { info.targetName }

    public var description: String {
        "\(name): \(info.type)"
            + (info.options.contains(.primaryKey) ? " (primary key)" : isIndexed ? " (indexed)" : "")
            + (info.options.contains(.fullText) ? " (full text)" : "")
    }

    public static func == (left: Property, right: Property) -> Bool { left.description == right.description }
}

/// What a property, or each element of a collection, is stored as.
public enum PropertyType: Int32, Sendable {
    /// A signed integer of any width, stored in 64 bits.
    case int
    /// A `Bool`.
    case bool
    /// A `String`.
    case string
    /// A `Data`.
    case data
    /// A `Date`.
    case date
    /// A `Float`.
    case float
    /// A `Double`.
    case double
    /// A link to an object, or an embedded object.
    case object
    /// The backlinks of a ``LinkingObjects`` property, which has no column of its own.
    case linkingObjects
    /// An ``AnyRealmValue``.
    case any
    /// An ``ObjectId``.
    case objectId
    /// A ``Decimal128``.
    case decimal128
    /// A `UUID`.
    // swift-format-ignore: AlwaysUseLowerCamelCase
    case UUID

    fileprivate init(_ type: ValueType) {
        switch type {
        case .int: self = .int
        case .bool: self = .bool
        case .string: self = .string
        case .data: self = .data
        case .date: self = .date
        case .float: self = .float
        case .double: self = .double
        case .link: self = .object
        case .any: self = .any
        case .objectId: self = .objectId
        case .decimal: self = .decimal128
        case .uuid: self = .UUID
        }
    }
}
