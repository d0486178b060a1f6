import ObjectDBCore

/// The sort descriptors of a fetch.
struct Order<T: PersistentModel> {
    /// What one object is sorted by, for one descriptor. It does not keep the object.
    private enum Key {
        case value(Value)
        case other(any Comparable)
    }

    /// The engine's keys, or nil if the order takes a custom `<` or a computed property, and so is made here.
    private(set) var storedKeys: [SortKey]? = []
    /// The properties that those keys read.
    private(set) var properties: [Property] = []
    private let descriptors: [SortDescriptor<T>]

    init(_ descriptors: [SortDescriptor<T>]) {
        self.descriptors = descriptors
        for descriptor in descriptors {
            guard let attribute = descriptor.keyPath.flatMap({ AttributePath($0) }), attribute.codec.kind == .primitive,
                attribute.codec.columnType.value != .data
            else {
                (storedKeys, properties) = (nil, [])
                return
            }
            let isNatural = descriptor.stringComparator == nil && attribute.codec.columnType.value == .string
            var key = SortKey(
                attribute.path, ascending: descriptor.order == .forward, collation: isNatural ? .natural : .bytes)
            key.chainsOptionals = true
            storedKeys?.append(key)
            properties += attribute.properties
        }
    }

    /// Ties stay in the order that they came in.
    func sorted(_ hits: [Hit], model: (Hit) throws -> T) rethrows -> [Hit] {
        let width = descriptors.count
        let signs = descriptors.map { $0.order == .forward ? 1 : -1 }
        let keys =
            try width == 0
            ? []
            : hits.flatMap { hit in
                let model = try model(hit)
                return descriptors.map { Self.key(of: model, for: $0) }
            }
        return hits.indices.sorted { left, right in
            for column in 0..<width {
                let order = Self.compare(keys[left * width + column], keys[right * width + column])
                if order != 0 { return order * signs[column] < 0 }
            }
            return left < right
        }
        .map { hits[$0] }
    }

    private static func key(of model: T, for descriptor: SortDescriptor<T>) -> Key {
        guard let keyPath = descriptor.keyPath, let value = unwrap(model[keyPath: keyPath]) else {
            return .value(.null)
        }
        if descriptor.stringComparator == nil, let text = value as? String {
            return .value(.data(Data(NaturalOrder.key(of: text))))
        }
        if let primitive = value as? any Primitive { return .value(primitive.stored) }
        return (value as? any Comparable).map(Key.other) ?? .value(.null)
    }

    private static func compare(_ left: Key, _ right: Key) -> Int {
        func order<Compared: Comparable>(_ left: Compared, _ right: Any) -> Int {
            (right as? Compared).map { left < $0 ? -1 : $0 < left ? 1 : 0 } ?? 0
        }
        return switch (left, right) {
        case (.value(let left), .value(let right)): left.compare(right)
        case (.other(let left), .other(let right)): order(left, right)
        // Keys of two kinds meet only when one is nil, which comes first.
        case (.value, _): -1
        default: 1
        }
    }
}
