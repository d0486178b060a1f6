import ObjectDBCore

extension FetchDescriptor {
    /// This fetch, of only the objects whose text matches a ``TextSearch``, and with the best first.
    ///
    /// If `sortBy` is not empty it leads, and the best come first among those that tie. It traps unless the key path
    /// leads to a stored string.
    ///
    /// - Complexity: With `@Attribute(.fullText)`, in proportion to the objects that have the words. Without it, the
    ///   text of every object of the class is read.
    public func searching(_ keyPath: KeyPath<T, String>, for text: String) -> FetchDescriptor { adding(keyPath, text) }

    /// This fetch, of only the objects whose optional text matches a ``TextSearch``, and with the best first.
    public func searching(_ keyPath: KeyPath<T, String?>, for text: String) -> FetchDescriptor { adding(keyPath, text) }

    private func adding(_ keyPath: PartialKeyPath<T>, _ text: String) -> FetchDescriptor {
        let attribute = AttributePath(keyPath, toBe: "searched")
        guard attribute.codec.kind == .primitive else {
            trap("'\(T.self).\(attribute.path)' cannot be searched, since it is not stored as a string.")
        }
        var descriptor = self
        descriptor.searches.insert((attribute, text), at: 0)
        return descriptor
    }
}
