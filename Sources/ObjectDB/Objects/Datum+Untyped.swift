import Foundation
import ObjectDBCore

extension _Datum {
    /// A single value as the subscript of an object returns it.
    var untyped: Any? {
        switch kind {
        case .scalar(.null): nil
        case .scalar(.int(let integer)): NSNumber(value: integer)
        case .scalar(.bool(let bool)): NSNumber(value: bool)
        case .scalar(.float(let float)): NSNumber(value: float)
        case .scalar(.double(let double)): NSNumber(value: double)
        case .scalar(let value): value.type?.dynamicType._from(self)
        case .object(let object), .custom(let object): object
        default: AnyRealmValue._from(self).map { $0.listValue ?? $0.dictionaryValue as Any }
        }
    }
}

extension ValueType {
    /// The Swift type that values are read as where no model says otherwise.
    fileprivate var dynamicType: any RealmCollectionValue.Type {
        switch self {
        case .bool: Bool.self
        case .int: Int.self
        case .float: Float.self
        case .double: Double.self
        case .decimal: Decimal128.self
        case .string: String.self
        case .data: Data.self
        case .date: Date.self
        case .objectId: ObjectId.self
        case .uuid: UUID.self
        case .link: DynamicObject.self
        case .any: AnyRealmValue.self
        }
    }
}

extension ColumnType {
    var dynamicType: any _Persistable.Type {
        func optional<T: _PersistableInsideOptional>(_ type: T.Type) -> any RealmCollectionValue.Type { T?.self }

        func shaped<T: RealmCollectionValue>(_ type: T.Type) -> any _Persistable.Type {
            switch shape {
            case .single: T.self
            case .list: List<T>.self
            case .set: MutableSet<T>.self
            case .map: Map<String, T>.self
            }
        }

        guard isOptional, let wrapped = value.dynamicType as? any _PersistableInsideOptional.Type else {
            return shaped(value.dynamicType)
        }
        let element = optional(wrapped)
        return shaped(element)
    }
}
