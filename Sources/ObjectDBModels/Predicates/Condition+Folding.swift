import ObjectDBCore

extension Condition {
    var negated: Condition {
        switch self {
        case .constant(let truth): .constant(!truth)
        case .not(let inner): inner
        default: .not(self)
        }
    }

    /// Both, with constants folded, which leaves the planner the plain conjunctions that it can use indexes for.
    static func all(of left: Condition, _ right: Condition) -> Condition {
        switch (left, right) {
        case (.constant(let truth), let other), (let other, .constant(let truth)): truth ? other : .constant(false)
        case (.and(let parts), _): .and(parts + [right])
        default: .and([left, right])
        }
    }

    static func any(of left: Condition, _ right: Condition) -> Condition {
        switch (left, right) {
        case (.constant(let truth), let other), (let other, .constant(let truth)): truth ? .constant(true) : other
        case (.or(let parts), _): .or(parts + [right])
        default: .or([left, right])
        }
    }
}
