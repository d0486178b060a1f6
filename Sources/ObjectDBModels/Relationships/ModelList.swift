import ObjectDBCore

/// The objects of a to-many relationship, each once, for code that does not know their type.
class ModelList {
    /// Below this length, a list is cheaper to copy or to search than to keep track of.
    static let longLength: Int = 32

    var models: [AnyModel] { [] }

    var count: Int { 0 }

    static func make<Element: PersistentModel>(of type: Element.Type) -> ModelList { TypedModelList<Element>() }

    /// The objects as an array of their own type, or an optional one. It shares the list's storage.
    func value<T>() -> T? { nil }

    /// Whether `value` is what ``value()`` gives now, and has not been copied.
    func isStorage<T>(of value: T) -> Bool { false }

    func contains(_ model: AnyModel) -> Bool { false }

    /// The key of the object at a position. Nil past the end.
    func key(at position: Int) -> RowKey? { nil }

    /// It searches from both ends.
    func index(of model: AnyModel) -> Int? { nil }

    /// - Parameter position: Nil for the end.
    func insert(_ model: AnyModel, at position: Int? = nil) {}

    /// It costs O(1), since removals wait until the list is next read.
    func remove(_ model: AnyModel) {}

    /// Lets go of the objects that have been removed.
    func settle() {}
}

final class WeakList {
    weak var list: ModelList?

    init(_ list: ModelList) {
        self.list = list
    }
}

private final class TypedModelList<Element: PersistentModel>: ModelList {
    private var storage: [Element] = []
    /// Those in `storage` that have been removed.
    private var departed: Set<ObjectIdentifier> = []
    /// Made for a long list, when it is first asked what it contains.
    private var members: Set<ObjectIdentifier>?

    override var models: [AnyModel] { elements.map { $0 } }

    override var count: Int { elements.count }

    private var elements: [Element] {
        settle()
        return storage
    }

    override func value<T>() -> T? { elements as? T }

    override func isStorage<T>(of value: T) -> Bool {
        guard departed.isEmpty, let other = value as? [Element], other.count == storage.count else { return false }
        return other.withUnsafeBufferPointer { other in
            storage.withUnsafeBufferPointer { $0.baseAddress == other.baseAddress }
        }
    }

    override func contains(_ model: AnyModel) -> Bool {
        if members == nil, storage.count >= Self.longLength { members = Set(elements.map(ObjectIdentifier.init)) }
        return members?.contains(ObjectIdentifier(model)) ?? (index(of: model) != nil)
    }

    override func key(at position: Int) -> RowKey? { position < count ? storage[position].state.key : nil }

    override func index(of model: AnyModel) -> Int? {
        settle()
        return position(of: ObjectIdentifier(model))
    }

    override func insert(_ model: AnyModel, at position: Int?) {
        if position != nil || departed.contains(ObjectIdentifier(model)) { settle() }
        let place = min(position ?? .max, storage.count)
        storage.replaceSubrange(place..<place, with: CollectionOfOne(unsafeDowncast(model, to: Element.self)))
        members?.insert(ObjectIdentifier(model))
    }

    override func remove(_ model: AnyModel) {
        departed.insert(ObjectIdentifier(model))
        members?.remove(ObjectIdentifier(model))
        if 2 * departed.count > storage.count { settle() }
    }

    private func position(of identity: ObjectIdentifier) -> Int? {
        var (low, high) = (0, storage.count - 1)
        while low <= high {
            if ObjectIdentifier(storage[high]) == identity { return high }
            if ObjectIdentifier(storage[low]) == identity { return low }
            (low, high) = (low + 1, high - 1)
        }
        return nil
    }

    override func settle() {
        guard !departed.isEmpty else { return }
        let leaving = exchange(&departed, with: [])
        guard leaving.count <= 4 else { return storage.removeAll { leaving.contains(ObjectIdentifier($0)) } }
        for identity in leaving {
            if let place = position(of: identity) { storage.removeSubrange(place..<place + 1) }
        }
    }
}
