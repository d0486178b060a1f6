import ObjectDBCore

/// A property that holds values, or a part of one.
package struct StoreAttribute {
    /// By Core Data's codes.
    package enum Kind: Int64 {
        case int16 = 100
        case int32 = 200
        case int64 = 300
        case decimal = 400
        case double = 500
        case float = 600
        case string = 700
        case bool = 800
        case date = 900
        case data = 1000
        case uuid = 1100
        case url = 1200
        case transformable = 1800
        /// A struct with a column for each field, an enum with one for each case, or an enum's raw value.
        case composite = 2100

        /// What its values are read as.
        package var valueType: ValueType {
            switch self {
            case .int16, .int32, .int64: .int
            case .decimal: .decimal
            case .double: .double
            case .float: .float
            case .string, .url, .composite: .string
            case .bool: .bool
            case .date: .date
            case .data, .transformable: .data
            case .uuid: .uuid
            }
        }

        /// What its table declares it as.
        package var declaredType: String {
            switch self {
            case .int16, .int32, .int64, .bool: "INTEGER"
            case .decimal: "DECIMAL"
            case .double, .float: "FLOAT"
            case .string, .url: "VARCHAR"
            case .date: "TIMESTAMP"
            case .data, .uuid, .transformable: "BLOB"
            case .composite: "a struct or an enum"
            }
        }
    }

    package var name: String
    package var formerName: String?
    package var kind: Kind
    /// The parts of a composite.
    package var elements: [StoreAttribute]
    /// Whether its values start with a byte that says whether they are in files of their own.
    package var isExternal: Bool = false
    package var isOptional: Bool = true
    /// The Swift type of its blobs, such as `Array<UUID>`, if that is an array, a set or a dictionary.
    package var collectionType: String?

    package init(name: String, kind: Kind, elements: [StoreAttribute] = []) {
        (self.name, self.kind, self.elements) = (name, kind, elements)
    }

    /// Itself, or the raw value if it is an enum that has one.
    package var unwrapped: StoreAttribute {
        elements.count == 1 && elements[0].name == name && elements[0].kind != .composite ? elements[0] : self
    }
}
