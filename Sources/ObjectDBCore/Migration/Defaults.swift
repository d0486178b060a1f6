// What a property holds when a migration has nothing else for it.

import Foundation

extension Entity.Property {
    func makeDefault() throws(DatabaseError) -> Contents {
        switch defaultValue {
        case .constant(let value): .value(value.isNull && !type.isCollection ? type.zero : value)
        case .generated(let generate): .value(generate())
        case .composite(let make): try make()
        }
    }

    /// The default as a column's fill value, if it can be one. Otherwise it has to be written to each row.
    var fill: Value? {
        guard case .constant = defaultValue, case .value(let value)? = try? makeDefault(), value.target == nil else {
            return nil
        }
        // A value of type `any` is stored with its type and length.
        return value.variableSize + (type.value == .any ? 3 : 0) <= Chunk.inlineLimit ? value : nil
    }
}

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
