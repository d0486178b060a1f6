/// A condition laid out flat: comparisons in order, each saying where to go next if it holds and if it does not.
///
/// Jumps only go forward. Running it needs no recursion, for one row or for a mask of many, however deep the logic.
struct Decision {
    struct Branch {
        /// The position of the next branch, or `accept` or `reject`.
        var onTrue: Int
        var onFalse: Int
        /// Whether the whole condition needs this comparison to hold, so that an index may serve it.
        var isRequired: Bool
        var level: Int
    }

    static let accept: Int = -1
    static let reject: Int = -2

    private(set) var comparisons: [Comparison] = []
    private(set) var branches: [Branch] = []
    /// The first branch, or the answer if there is nothing to test.
    private(set) var entry: Int = Decision.accept

    /// What a condition stands directly inside, which decides whether it would need parentheses.
    private enum Context { case group, alternative, term, negation }

    private enum Work {
        /// While the layout is made, a branch's targets are labels, not yet positions.
        case visit(Condition, Branch, Context)
        /// Gives a label the meaning "whatever was laid out last".
        case bind(label: Int)
    }

    /// - Parameter level: How deep the condition itself lies, if it belongs to a subquery.
    init(_ condition: Condition, level: Int = 0) throws(DatabaseError) {
        // Laid out from the end, so that every target is known before the branch that jumps to it.
        var targets = [Self.accept, Self.reject]
        var work: [Work] = [.visit(condition, Branch(onTrue: 0, onFalse: 1, isRequired: true, level: level), .group)]
        while let item = work.popLast() {
            switch item {
            case .bind(let label): targets[label] = entry
            case .visit(_, let branch, _) where branch.level > Condition.depthLimit:
                throw .nestedTooDeeply
            case .visit(.constant(let truth), let branch, _): entry = targets[truth ? branch.onTrue : branch.onFalse]
            case .visit(.comparison(let comparison), var branch, _):
                (branch.onTrue, branch.onFalse) = (targets[branch.onTrue], targets[branch.onFalse])
                entry = branches.count
                branches.append(branch)
                comparisons.append(comparison)
            case .visit(.not(let inner), let branch, _):
                let opposite = Branch(
                    onTrue: branch.onFalse, onFalse: branch.onTrue, isRequired: false, level: branch.level + 1)
                work.append(.visit(inner, opposite, .negation))
            case .visit(let chain, let branch, let context):
                Self.schedule(chain, branch, in: context, work: &work, targets: &targets)
            }
        }
        reverse()
    }

    private static func schedule(
        _ chain: Condition, _ branch: Branch, in context: Context, work: inout [Work], targets: inout [Int]
    ) {
        let isConjunction = if case .and = chain { true } else { false }
        let parts = chain.parts(ofConjunction: isConjunction)
        var shared = branch
        shared.isRequired = branch.isRequired && (isConjunction || parts.count == 1)
        shared.level += context == .term || context == .alternative && !isConjunction ? 1 : 0
        if parts.isEmpty { work.append(.visit(.constant(isConjunction), branch, context)) }
        for (position, part) in parts.enumerated() {
            var own = shared
            let label: Int? = position == parts.count - 1 ? nil : targets.count
            if let label {
                targets.append(Self.reject)
                if isConjunction { own.onTrue = label } else { own.onFalse = label }
            }
            work.append(.visit(part, own, isConjunction ? .term : .alternative))
            if let label { work.append(.bind(label: label)) }
        }
    }

    private mutating func reverse() {
        let last = branches.count - 1
        func flipped(_ target: Int) -> Int { target < 0 ? target : last - target }
        entry = flipped(entry)
        comparisons.reverse()
        branches = branches.reversed().map {
            Branch(onTrue: flipped($0.onTrue), onFalse: flipped($0.onFalse), isRequired: $0.isRequired, level: $0.level)
        }
    }

    /// Whether the condition says no more and no less than that all its comparisons hold.
    var isPlainConjunction: Bool {
        var position = entry
        for index in branches.indices {
            guard position == index, branches[index].onFalse == Self.reject else { return false }
            position = branches[index].onTrue
        }
        return position == Self.accept
    }

    /// Where to go from the branch at `position`.
    @inline(__always)
    func next(after position: Int, _ outcome: Bool) -> Int {
        outcome ? branches[position].onTrue : branches[position].onFalse
    }
}

extension DatabaseError {
    package static let nestedTooDeeply: DatabaseError = DatabaseError(
        .invalidQuery, "Conditions may nest at most \(Condition.depthLimit) levels deep.")
}
