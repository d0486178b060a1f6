import ObjectDBCore

extension RealmCollection where Element: KeypathSortable {
    /// Live results with the objects whose text matches a search, best first.
    ///
    /// Any string is a valid search. It takes words, all of which must match, `prefix*`, `"a phrase"` and `-excluded`,
    /// and ignores case and accents. One with no words matches nothing. The results can be filtered or sorted further.
    ///
    /// - Complexity: With `@Persisted(fullText: true)`, in proportion to the objects that have the words. Without it,
    ///   the text of every object of the class is read.
    public func search<T: _Persistable>(_ keyPath: KeyPath<Element, T>, for text: String) -> Results<Element>
    where T.PersistedType: _QueryString {
        search(KeyPathNames.path(of: keyPath), for: text)
    }

    /// Live results with the objects that match a search, best first, for a path such as `"memo.content"`.
    public func search(keyPath: String, for text: String) -> Results<Element> {
        search(PropertyPath(dotted: keyPath), for: text)
    }

    private func search(_ path: PropertyPath, for text: String) -> Results<Element> {
        refined(by: .filter { _ in Condition(searching: path, for: text) })
            .refined(by: .sort([SortKey(path, relevanceTo: text)]))
    }
}
