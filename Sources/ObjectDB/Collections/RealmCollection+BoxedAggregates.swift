import Foundation
import ObjectDBCore

// Code that does not know a property's type asks for its aggregate as an `NSNumber` or an `NSDate`.

extension NSNumber: MinMaxType, AddableType {}
extension NSDate: MinMaxType {}

extension RealmCollection {
    /// The least value of the property called `property`, as an `NSNumber` or an `NSDate`.
    @_disfavoredOverload
    public func min<T: NSObject & MinMaxType>(ofProperty property: String) -> T? { boxed(.min, of: property) }

    /// The greatest value of the property called `property`, as an `NSNumber` or an `NSDate`.
    @_disfavoredOverload
    public func max<T: NSObject & MinMaxType>(ofProperty property: String) -> T? { boxed(.max, of: property) }

    /// The sum of the property called `property`, as an `NSNumber`.
    @_disfavoredOverload
    public func sum(ofProperty property: String) -> NSNumber { boxed(.sum, of: property) ?? 0 }

    /// The mean of the property called `property`, as an `NSNumber`.
    @_disfavoredOverload
    public func average(ofProperty property: String) -> NSNumber? { boxed(.average, of: property) }

    private func boxed<T: NSObject>(_ kind: Aggregate, of property: String) -> T? {
        let result = _Datum(aggregate(kind, of: PropertyPath(dotted: property)))
        guard let value = result.untyped else { return nil }
        let number = (value as? Decimal128).map { NSDecimalNumber(decimal: $0.decimalValue) }
        guard let boxed = (number ?? value) as? T else { trapUnsuitableAggregate(result, for: T.self) }
        return boxed
    }
}

extension RealmKeyedCollection {
    /// The least value of the property called `property`, as an `NSNumber` or an `NSDate`.
    @_disfavoredOverload
    public func min<T: NSObject & MinMaxType>(ofProperty property: String) -> T? { _values.min(ofProperty: property) }

    /// The greatest value of the property called `property`, as an `NSNumber` or an `NSDate`.
    @_disfavoredOverload
    public func max<T: NSObject & MinMaxType>(ofProperty property: String) -> T? { _values.max(ofProperty: property) }

    /// The sum of the property called `property`, as an `NSNumber`.
    @_disfavoredOverload
    public func sum(ofProperty property: String) -> NSNumber { _values.sum(ofProperty: property) }

    /// The mean of the property called `property`, as an `NSNumber`.
    @_disfavoredOverload
    public func average(ofProperty property: String) -> NSNumber? { _values.average(ofProperty: property) }
}

extension RealmCollection where Element.PersistedType: AddableType {
    /// The mean of the plain values, as an `NSNumber`.
    @_disfavoredOverload
    public func average() -> NSNumber? { average(ofProperty: "self") }
}

extension RealmKeyedCollection where Value.PersistedType: AddableType {
    /// The mean of the plain values, as an `NSNumber`.
    @_disfavoredOverload
    public func average() -> NSNumber? { _values.average() }
}
