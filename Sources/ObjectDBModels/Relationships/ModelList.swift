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

    /// Whether an array of the list's own type, or an optional one, shares the list's storage, and so is unchanged.
    func isStorage(at array: UnsafeRawPointer) -> Bool { false }

    /// Empties an array of the list's own type, if it shares the list's storage, so that this can change in place.
    func takeBack(_ array: UnsafeMutableRawPointer) -> Bool { false }

    /// Makes an array of the list's own type share its storage.
    func lend(to array: UnsafeMutableRawPointer) {}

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
    /// Looked up once, which costs more than the rest of a read.
    private let arrayType: Any.Type = [Element].self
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

    override func value<T>() -> T? { T.self == arrayType ? unsafeBitCast(elements, to: T.self) : elements as? T }

    override func isStorage(at array: UnsafeRawPointer) -> Bool {
        // An array is a reference to its storage.
        departed.isEmpty && array.load(as: UInt.self) == withUnsafeBytes(of: &storage) { $0.load(as: UInt.self) }
    }

    override func takeBack(_ array: UnsafeMutableRawPointer) -> Bool {
        guard isStorage(at: array) else { return false }
        array.assumingMemoryBound(to: [Element].self).pointee = []
        return true
    }

    override func lend(to array: UnsafeMutableRawPointer) {
        array.assumingMemoryBound(to: [Element].self).pointee = elements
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
        storage.add(unsafeDowncast(model, to: Element.self), at: position)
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

extension Array {
    /// `Array`'s own `append` or `insert`, which an array of models would not otherwise get.
    mutating func add(_ element: Element, at position: Int?) {
        if let position, position < count { insert(element, at: position) } else { append(element) }
    }
}
