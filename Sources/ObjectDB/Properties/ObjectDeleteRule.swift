/// What deleting an object does to the objects that one of its properties links to.
public enum ObjectDeleteRule: Sendable {
    /// The linked objects stay. This is what happens without a rule.
    case nullify
    /// The linked objects are deleted too.
    case cascade
    /// The write fails, unless the linked objects were unlinked before or are deleted by its end.
    case deny

    var option: PropertyOptions {
        switch self {
        case .nullify: []
        case .cascade: .cascade
        case .deny: .deny
        }
    }
}
