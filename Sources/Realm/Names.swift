// On Apple's systems this module is Realm's Objective-C half, which Swift apps import for a few of its names.
// A type wins over a module of the same name, so `Realm.Configuration` keeps its meaning beside this import.

@_exported import Foundation
import ObjectDB

/// The Objective-C name of `Realm.Error`.
public typealias RLMError = Realm.Error
/// The Objective-C name of `ObjectBase`.
public typealias RLMObjectBase = ObjectBase
/// The Objective-C name of `ObjectSchema`.
public typealias RLMObjectSchema = ObjectSchema
/// The Objective-C name of `Property`.
public typealias RLMProperty = Property
/// The Objective-C name of `PropertyType`.
public typealias RLMPropertyType = PropertyType
/// The Objective-C name of `NotificationToken`.
public typealias RLMNotificationToken = NotificationToken
/// The Objective-C name of `ObjectId`.
public typealias RLMObjectId = ObjectId
/// The Objective-C name of `Decimal128`.
public typealias RLMDecimal128 = Decimal128

/// The domain of a `Realm.Error` that is seen as an `NSError`.
// swift-format-ignore: AlwaysUseLowerCamelCase
public let RLMErrorDomain: String = Realm.Error.errorDomain

/// The one schema version that no file can have.
// swift-format-ignore: AlwaysUseLowerCamelCase
public let RLMNotVersioned: UInt64 = .max
