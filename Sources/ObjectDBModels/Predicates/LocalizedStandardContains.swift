import ObjectDBCore

/// By the engine's own folding, so that saved and unsaved objects match alike.
private func foldedText(_ text: String, contains pattern: String) -> Bool {
    !pattern.isEmpty && Value.string(text).contains(pattern, options: [.caseInsensitive, .diacriticInsensitive])
}

extension PredicateExpressions {
    /// `localizedStandardContains`, which `#Predicate` accepts but Foundation on Linux has no node for.
    public struct _LocalizedStandardContains<Root: PredicateExpression, Other: PredicateExpression>: PredicateExpression
    where Root.Output: StringProtocol, Other.Output: StringProtocol {
        let root: Root
        let other: Other

        public func evaluate(_ bindings: PredicateBindings) throws -> Bool {
            foldedText(String(try root.evaluate(bindings)), contains: String(try other.evaluate(bindings)))
        }
    }

    // swift-format-ignore: AlwaysUseLowerCamelCase
    /// What `#Predicate` expands `localizedStandardContains` to.
    @_disfavoredOverload
    public static func build_localizedStandardContains<Root, Other>(_ root: Root, _ other: Other)
        -> _LocalizedStandardContains<Root, Other>
    {
        _LocalizedStandardContains(root: root, other: other)
    }
}

extension PredicateExpressions._LocalizedStandardContains: Sendable where Root: Sendable, Other: Sendable {}

extension PredicateExpressions._LocalizedStandardContains: Codable where Root: Codable, Other: Codable {}

extension PredicateExpressions._LocalizedStandardContains: StandardPredicateExpression
where Root: StandardPredicateExpression, Other: StandardPredicateExpression {}

extension PredicateExpressions._LocalizedStandardContains: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.combine(root, other) {
            lowering.search(
                $0, .contains, $1, options: [.caseInsensitive, .diacriticInsensitive], evaluate: foldedText)
        }
    }
}
