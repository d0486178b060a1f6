import ObjectDBCore

extension PredicateExpressions {
    /// `caseInsensitiveCompare` or `localizedCompare`, which `#Predicate` accepts but Foundation on Linux has no node for.
    public struct _StringComparison<Root: PredicateExpression, Other: PredicateExpression>: PredicateExpression
    where Root.Output: StringProtocol, Other.Output: StringProtocol {
        let root: Root
        let other: Other
        let ignoresCase: Bool

        public func evaluate(_ bindings: PredicateBindings) throws -> ComparisonResult {
            let (left, right) = (String(try root.evaluate(bindings)), String(try other.evaluate(bindings)))
            guard ignoresCase else { return left.localizedCompare(right) }
            // By the engine's own folding, so that the answer does not depend on where it is worked out.
            let order = ObjectDBCore.Value.string(left).compare(right, options: .caseInsensitive)
            return order < 0 ? .orderedAscending : order == 0 ? .orderedSame : .orderedDescending
        }
    }

    // swift-format-ignore: AlwaysUseLowerCamelCase
    /// What `#Predicate` expands `caseInsensitiveCompare` to.
    @_disfavoredOverload
    public static func build_caseInsensitiveCompare<Root, Other>(_ root: Root, _ other: Other)
        -> _StringComparison<Root, Other>
    {
        _StringComparison(root: root, other: other, ignoresCase: true)
    }

    // swift-format-ignore: AlwaysUseLowerCamelCase
    /// What `#Predicate` expands `localizedCompare` to.
    @_disfavoredOverload
    public static func build_localizedCompare<Root, Other>(_ root: Root, _ other: Other) -> _StringComparison<
        Root, Other
    > {
        _StringComparison(root: root, other: other, ignoresCase: false)
    }
}

extension PredicateExpressions._StringComparison: Sendable where Root: Sendable, Other: Sendable {}

extension PredicateExpressions._StringComparison: Codable where Root: Codable, Other: Codable {}

extension PredicateExpressions._StringComparison: StandardPredicateExpression
where Root: StandardPredicateExpression, Other: StandardPredicateExpression {}

extension PredicateExpressions._StringComparison: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        guard ignoresCase, let left = lowering.term(for: root), let right = lowering.term(for: other) else {
            return nil
        }
        return left.map { left in
            right.map { right in
                switch (left, right) {
                case (.path(let path), .constant(let text as String)), (.constant(let text as String), .path(let path)):
                    path.codec?.kind == .primitive ? .caselessOrder(path, text) : nil
                case (.constant(let left as String), .constant(let right as String)):
                    (try? PredicateExpressions.build_caseInsensitiveCompare(
                        PredicateExpressions.Value(left), PredicateExpressions.Value(right)
                    ).evaluate(PredicateBindings())).map(Term.constant)
                default: nil
                }
            }
        }
    }
}
