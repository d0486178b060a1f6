import ObjectDBCore

/// A full-text search, for `contains` in a `#Predicate`. Any string is one.
///
/// It takes words, all of which must match, `prefix*`, `"a phrase"` and `-excluded`, and ignores case and accents. One
/// with no words matches nothing. To have the best matches first, use ``FetchDescriptor/searching(_:for:)``.
///
/// ```swift
/// let search = TextSearch("temple gard*")
/// let stops = try context.fetch(FetchDescriptor<Stop>(predicate: #Predicate { $0.notes.contains(search) }))
/// ```
public struct TextSearch: Hashable, Codable, Sendable {
    /// What is searched for, as it was typed.
    public let text: String

    /// Makes a search from what someone has typed.
    public init(_ text: String) {
        self.text = text
    }
}

extension String {
    /// Whether a full-text search finds this string. In a fetch, an attribute that is `.fullText` answers from its index.
    public func contains(_ search: TextSearch) -> Bool { isFound(bySearch: search.text) }
}

extension PredicateExpressions {
    /// `contains` with a ``TextSearch``.
    public struct _ContainsTextSearch<Root: PredicateExpression<String>>: PredicateExpression {
        let root: Root
        let search: TextSearch

        public func evaluate(_ bindings: PredicateBindings) throws -> Bool {
            try root.evaluate(bindings).contains(search)
        }
    }

    // swift-format-ignore: AlwaysUseLowerCamelCase
    /// What `#Predicate` expands `contains` to, for a captured search.
    public static func build_contains<Root>(_ root: Root, _ search: Value<TextSearch>) -> _ContainsTextSearch<Root> {
        _ContainsTextSearch(root: root, search: search.value)
    }
}

extension PredicateExpressions._ContainsTextSearch: Sendable where Root: Sendable {}

extension PredicateExpressions._ContainsTextSearch: Codable where Root: Codable {}

extension PredicateExpressions._ContainsTextSearch: StandardPredicateExpression
where Root: StandardPredicateExpression {}

extension PredicateExpressions._ContainsTextSearch: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.combine(root, PredicateExpressions.Value(search.text)) {
            lowering.search($0, .search, $1) { $0.isFound(bySearch: $1) }
        }
    }
}
