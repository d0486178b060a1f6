import Foundation

/// The type of a column's values, or of the elements of its collections.
package enum ValueType: String, Codable, Sendable {
    case bool, int, float, double, decimal, string, data, date, objectId, uuid, link
    /// Any of the others, chosen value by value.
    case any
}

/// One stored value.
///
/// Equality, hashing and order are the database's rather than Swift's: see ``compare(_:)``.
package enum Value: Sendable {
    case null
    case bool(Bool)
    case int(Int64)
    case float(Float)
    case double(Double)
    case decimal(DecimalValue)
    case string(String)
    case data(Data)
    case date(Date)
    case objectId(ObjectIdValue)
    case uuid(UUID)
    case link(RowID)

    /// The most bytes that a string or data value may hold.
    package static let sizeLimit: Int = 256 << 20

    /// The value's type, or nil for null.
    @inline(__always)
    package var type: ValueType? {
        switch self {
        case .null: nil
        case .bool: .bool
        case .int: .int
        case .float: .float
        case .double: .double
        case .decimal: .decimal
        case .string: .string
        case .data: .data
        case .date: .date
        case .objectId: .objectId
        case .uuid: .uuid
        case .link: .link
        }
    }

    package var isNull: Bool {
        if case .null = self { true } else { false }
    }

    /// The row that a link points to.
    package var target: RowID? {
        if case .link(let row) = self { row } else { nil }
    }

    /// The length of a string or data value, and zero for the types of fixed size.
    @inline(__always)
    var variableSize: Int {
        switch self {
        case .string(let string): string.utf8.count
        case .data(let data): data.count
        default: 0
        }
    }
}

extension Value: CustomStringConvertible {
    /// The value as an error message shows it. Long strings are cut short.
    package var description: String {
        switch self {
        case .null: "nil"
        case .bool(let bool): "\(bool)"
        case .int(let int): "\(int)"
        case .float(let float): "\(float)"
        case .double(let double): "\(double)"
        case .decimal(let decimal): "\(decimal)"
        case .string(let string):
            String(string.unicodeScalars.prefix(100)).debugDescription
                + (string.unicodeScalars.dropFirst(100).isEmpty ? "" : "…")
        case .data(let data): "\(data.count) bytes of data"
        case .date(let date): "\(date)"
        case .objectId(let id): "\(id)"
        case .uuid(let uuid): uuid.uuidString
        case .link: "an object"
        }
    }
}
