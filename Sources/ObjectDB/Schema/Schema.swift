import ObjectDBCore

/// The classes of a Realm.
public struct Schema: Sendable, Equatable, CustomStringConvertible {
    /// Sorted by name.
    public let objectSchema: [ObjectSchema]

    init(_ classes: [ClassInfo]) {
        objectSchema = classes.map(ObjectSchema.init)
    }

    public subscript(className: String) -> ObjectSchema? { objectSchema.first { $0.className == className } }

    public var description: String { objectSchema.map(\.description).joined(separator: "\n") }
}

/// The stored properties of one class.
public struct ObjectSchema: Sendable, Equatable, CustomStringConvertible {
    let info: ClassInfo

    public var className: String { info.name }

    public var objectClass: AnyClass { info.type }

    public var isEmbedded: Bool { info.isEmbedded }

    /// In the order of their declarations, without the backlinks.
    public var properties: [Property] { info.properties.filter { !$0.isBacklinks }.map(Property.init) }

    public var primaryKeyProperty: Property? { info.primaryKey.map { Property(info: info.properties[$0]) } }

    /// Finds backlinks too.
    public subscript(propertyName: String) -> Property? {
        info.position(of: propertyName).map { Property(info: info.properties[$0]) }
    }

    public var description: String { "\(className) {\n" + properties.map { "\t\($0)\n" }.joined() + "}" }

    public static func == (left: ObjectSchema, right: ObjectSchema) -> Bool {
        left.className == right.className && left.isEmbedded == right.isEmbedded && left.properties == right.properties
    }
}

/// One property of a class.
public struct Property: Sendable, Equatable, CustomStringConvertible {
    let info: PropertyInfo

    public var name: String { info.name }

    /// The name in the file, which `propertiesMapping()` can make differ from ``name``.
    public var columnName: String { info.isBacklinks ? name : info.columnName }

    /// The type of the value, or of a collection's elements.
    public var type: PropertyType { info.isBacklinks ? .linkingObjects : PropertyType(info.type.value) }

    public var isArray: Bool { info.type.shape == .list }

    public var isSet: Bool { info.type.shape == .set }

    public var isMap: Bool { info.type.shape == .map }

    /// True for a primary key and a unique property too.
    public var isIndexed: Bool { !info.options.isDisjoint(with: [.indexed, .primaryKey, .unique]) }

    public var isOptional: Bool { info.type.isOptional && info.type.value != .any }

    /// The class that a link, or a collection of links, leads to.
    public var objectClassName: String? { info.targetName }

    public var description: String {
        "\(name): \(info.type)"
            + (info.options.contains(.primaryKey) ? " (primary key)" : isIndexed ? " (indexed)" : "")
    }

    public static func == (left: Property, right: Property) -> Bool { left.description == right.description }
}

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
