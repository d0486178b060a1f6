import Foundation

/// Nil as an untyped value: an `NSNull` that also casts to the nil of any optional, as on Apple's systems.
///
/// A cast looks inside any object that adopts the standard library's protocol for boxes.
/// `@unchecked Sendable`: it has no state, and the superclass asks for this to be restated.
final class UntypedNil: NSNull, _NSSwiftValue, @unchecked Sendable {
    static var null: AnyObject { UntypedNil() }

    var value: Any { Any?.none as Any }

    convenience init(_ value: Any) { self.init() }
}
