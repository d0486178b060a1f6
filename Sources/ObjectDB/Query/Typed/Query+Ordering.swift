import Foundation
import ObjectDBCore

/// A type that queries can compare with `<` and its kin.
public protocol _QueryOrdered {}

/// A type that queries can order and aggregate.
public protocol _QueryNumeric: _QueryOrdered {}

extension Int: _QueryNumeric {}
extension Int8: _QueryNumeric {}
extension Int16: _QueryNumeric {}
extension Int32: _QueryNumeric {}
extension Int64: _QueryNumeric {}
extension Float: _QueryNumeric {}
extension Double: _QueryNumeric {}
extension Decimal128: _QueryNumeric {}
extension Date: _QueryNumeric {}
extension AnyRealmValue: _QueryNumeric {}
extension Optional: _QueryOrdered where Wrapped: _QueryOrdered {}
extension Optional: _QueryNumeric where Wrapped: _QueryNumeric {}

extension Query where T: _Persistable, T.PersistedType: _QueryOrdered {
    /// Whether the property is less than a value.
    public static func < (left: Query, right: T) -> Query<Bool> { left.compared(.less, to: right) }

    /// Whether the property is at most a value.
    public static func <= (left: Query, right: T) -> Query<Bool> { left.compared(.lessOrEqual, to: right) }

    /// Whether the property is greater than a value.
    public static func > (left: Query, right: T) -> Query<Bool> { left.compared(.greater, to: right) }

    /// Whether the property is at least a value.
    public static func >= (left: Query, right: T) -> Query<Bool> { left.compared(.greaterOrEqual, to: right) }

    /// Whether one property is less than another.
    public static func < <U: _Persistable>(left: Query, right: Query<U>) -> Query<Bool>
    where U.PersistedType: _QueryOrdered {
        left.compared(.less, with: right.term)
    }

    /// Whether one property is at most another.
    public static func <= <U: _Persistable>(left: Query, right: Query<U>) -> Query<Bool>
    where U.PersistedType: _QueryOrdered {
        left.compared(.lessOrEqual, with: right.term)
    }

    /// Whether one property is greater than another.
    public static func > <U: _Persistable>(left: Query, right: Query<U>) -> Query<Bool>
    where U.PersistedType: _QueryOrdered {
        left.compared(.greater, with: right.term)
    }

    /// Whether one property is at least another.
    public static func >= <U: _Persistable>(left: Query, right: Query<U>) -> Query<Bool>
    where U.PersistedType: _QueryOrdered {
        left.compared(.greaterOrEqual, with: right.term)
    }
}

extension Query where T: Comparable {
    /// Whether the value lies in the range.
    public func contains(_ range: Range<T>) -> Query<Bool> { isWithin(range) }

    /// Whether the value lies in the range.
    public func contains(_ range: ClosedRange<T>) -> Query<Bool> { isWithin(range) }
}

extension Query where T: OptionalProtocol, T.Wrapped: Comparable {
    /// Whether the value lies in the range. Nil does not.
    public func contains(_ range: Range<T.Wrapped>) -> Query<Bool> { isWithin(range) }

    /// Whether the value lies in the range. Nil does not.
    public func contains(_ range: ClosedRange<T.Wrapped>) -> Query<Bool> { isWithin(range) }
}

extension Query {
    fileprivate func isWithin<Bound>(_ range: Range<Bound>) -> Query<Bool> {
        compared(.greaterOrEqual, to: range.lowerBound) && compared(.less, to: range.upperBound)
    }

    fileprivate func isWithin<Bound>(_ range: ClosedRange<Bound>) -> Query<Bool> {
        let bounds = [_Datum(any: range.lowerBound), _Datum(any: range.upperBound)]
        return compared(.between, with: .constant(_Datum(elements: bounds)))
    }
}
