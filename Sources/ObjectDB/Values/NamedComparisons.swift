/// The comparisons that ``ObjectId`` and ``Decimal128`` have by name. It is public only for the compiler's sake.
public protocol _NamedComparisons: Comparable {}

extension ObjectId: _NamedComparisons {}
extension Decimal128: _NamedComparisons {}

// Each of these is false for nil.
extension _NamedComparisons {
    /// Whether this is less than `other`, as `<` says.
    public func isLessThan(_ other: Self?) -> Bool { other.map { self < $0 } ?? false }

    /// Whether this is at most `other`, as `<=` says.
    public func isLessThanOrEqual(to other: Self?) -> Bool { other.map { self <= $0 } ?? false }

    /// Whether this is greater than `other`, as `>` says.
    public func isGreaterThan(_ other: Self?) -> Bool { other.map { self > $0 } ?? false }

    /// Whether this is at least `other`, as `>=` says.
    public func isGreaterThanOrEqual(to other: Self?) -> Bool { other.map { self >= $0 } ?? false }
}
