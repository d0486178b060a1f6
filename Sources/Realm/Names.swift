// On Apple's systems this module is Realm's Objective-C half, which Swift apps import for a few of its names.
// A type wins over a module of the same name, so `Realm.Configuration` keeps its meaning beside this import.

@_exported import Foundation
import ObjectDB

public typealias RLMError = Realm.Error
public typealias RLMObjectBase = ObjectBase
public typealias RLMObjectSchema = ObjectSchema
public typealias RLMProperty = Property
public typealias RLMPropertyType = PropertyType
public typealias RLMNotificationToken = NotificationToken
public typealias RLMObjectId = ObjectId
public typealias RLMDecimal128 = Decimal128

/// The domain of a `Realm.Error` that is seen as an `NSError`.
// swift-format-ignore: AlwaysUseLowerCamelCase
public let RLMErrorDomain: String = Realm.Error.errorDomain

/// The one schema version that no file can have.
// swift-format-ignore: AlwaysUseLowerCamelCase
public let RLMNotVersioned: UInt64 = .max
