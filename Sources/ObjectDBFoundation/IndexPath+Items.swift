import Foundation

// On Apple's platforms these come with the UI frameworks.
extension IndexPath {
    /// Creates the path `[section, item]`.
    @_disfavoredOverload
    public init(item: Int, section: Int) {
        // Unlike an array literal, this allocates nothing.
        self.init(index: section)
        append(item)
    }

    /// Creates the path `[section, row]`.
    @_disfavoredOverload
    public init(row: Int, section: Int) {
        self.init(item: row, section: section)
    }

    /// The first index of a path that has exactly two.
    @_disfavoredOverload
    public var section: Int {
        get { self[pairIndex(0)] }
        set { self[pairIndex(0)] = newValue }
    }

    /// The second index of a path that has exactly two.
    @_disfavoredOverload
    public var item: Int {
        get { self[pairIndex(1)] }
        set { self[pairIndex(1)] = newValue }
    }

    /// Another name for ``item``.
    @_disfavoredOverload
    public var row: Int {
        get { item }
        set { item = newValue }
    }

    private func pairIndex(_ index: Int) -> Int {
        guard count == 2 else {
            trap("The IndexPath \(self) has no section, item or row. Make it with IndexPath(item:section:).")
        }
        return index
    }
}
