import ObjectDBCore

/// What an object holds for one property.
///
/// In a context, links are keys, and other objects are held only where that cannot make a cycle.
enum Slot {
    /// Not read from the store yet, or never set. For the to-many of a detached object, it means empty.
    case unloaded
    /// An attribute in its stored form, or the key of a to-one's target, or null.
    case value(Value)
    /// The Swift value of an attribute that is encoded or ephemeral. It is boxed so that a slot fits in registers.
    indirect case object(Any)
    case model(AnyModel)
    case list(ModelList)
    /// A list that would make a cycle, and so lasts only while its context holds it.
    case recentList(WeakList)

    static func link(to key: RowKey) -> Slot { .value(.link(RowID(table: 0, key: key))) }

    /// The key of a to-one's target.
    var targetKey: RowKey? {
        switch self {
        case .value(let value): value.target?.key
        case .model(let model): model.state.key
        default: nil
        }
    }

    var list: ModelList? {
        switch self {
        case .list(let list): list
        case .recentList(let reference): reference.list
        default: nil
        }
    }
}

// Until it is saved, an object has a key that no row can have.
extension RowKey {
    private static var firstUnsaved: RowKey { 1 << 62 }

    static func unsaved(_ number: Int) -> RowKey { firstUnsaved + RowKey(number) }

    /// Counts the objects that a context has inserted since its last save. Nil for the key of a row.
    var unsavedNumber: Int? { self >= Self.firstUnsaved ? Int(self - Self.firstUnsaved) : nil }
}
