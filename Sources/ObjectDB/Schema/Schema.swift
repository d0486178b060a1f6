import ObjectDBCore

/// The classes of a Realm.
public struct Schema: Sendable, Equatable, CustomStringConvertible {
    /// Sorted by name.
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
    public var superclassName: String? { info.superclass?.name }
    /// Always false: only Sync has classes that can be written and not read.
    public var isAsymmetric: Bool { false }
    /// In the order of their declarations, without the backlinks.
    public var properties: [Property] { info.properties.filter { !$0.isBacklinks }.map(Property.init) }

    /// Nil if the class has no primary key.
    public var primaryKeyProperty: Property? { info.primaryKey.map { Property(info: info.properties[$0]) } }

    /// Finds backlinks too.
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

    /// True for a primary key and a unique property too.
    public var isIndexed: Bool { !info.options.isDisjoint(with: [.indexed, .primaryKey, .unique]) }

    /// Whether it has an index of its words.
    public var isFullTextIndexed: Bool { info.options.contains(.fullText) }

    /// Whether the value, or an element of the collection, may be nil.
    public var isOptional: Bool { info.type.isOptional && info.type.value != .any }

    /// The class that a link, or a collection of links, leads to.
    public var objectClassName: String? { info.targetName }

    public var description: String {
        "\(name): \(info.type)"
            + (info.options.contains(.primaryKey) ? " (primary key)" : isIndexed ? " (indexed)" : "")
            + (isFullTextIndexed ? " (full text)" : "")
    }

    public static func == (left: Property, right: Property) -> Bool { left.description == right.description }
}

/// What a property, or each element of a collection, is stored as.
public enum PropertyType: Int32, Sendable {
    case int, bool, string, data, date, float, double, object, linkingObjects, any, objectId, decimal128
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
