import Foundation

extension ColumnType {
    /// What a value, or an element, holds when nothing says otherwise.
    package var zero: Value {
        guard !isOptional else { return .null }
        return switch value {
        case .bool: .bool(false)
        case .int: .int(0)
        case .float: .float(0)
        case .double: .double(0)
        case .decimal: .decimal(.zero)
        case .string: .string("")
        case .data: .data(Data())
        case .date: .date(Date(timeIntervalSince1970: 0))
        case .objectId: .objectId(ObjectIdValue(seconds: 0, suffix: 0))
        case .uuid: .uuid(UUID(uuid: (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)))
        case .link, .any: .null
        }
    }
}
