/// The comparisons that ``ObjectId`` and ``Decimal128`` have by name. It is public only for the compiler's sake.
public protocol _NamedComparisons: Comparable {}

extension ObjectId: _NamedComparisons {}
extension Decimal128: _NamedComparisons {}

extension _NamedComparisons {
    /// Whether this is less than `other`, as `<` says. It is false for nil.
    public func isLessThan(_ other: Self?) -> Bool { other.map { self < $0 } ?? false }

    /// Whether this is at most `other`, as `<=` says. It is false for nil.
    public func isLessThanOrEqual(to other: Self?) -> Bool { other.map { self <= $0 } ?? false }

    /// Whether this is greater than `other`, as `>` says. It is false for nil.
    public func isGreaterThan(_ other: Self?) -> Bool { other.map { self > $0 } ?? false }

    /// Whether this is at least `other`, as `>=` says. It is false for nil.
    public func isGreaterThanOrEqual(to other: Self?) -> Bool { other.map { self >= $0 } ?? false }
}
