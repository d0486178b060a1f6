import ObjectDBCore

/// What a part of a `#Predicate` stands for, in the engine's terms.
indirect enum Term {
    /// A value that does not depend on the object, with its optionals removed.
    case constant(Any?)
    case path(Path)
    case condition(Condition)
    /// `?.`, `??`, `if let` and `?:` all come down to this.
    case choice(Condition, then: Term, else: Term)
    /// The elements of a relationship that meet a condition.
    case filtered(Path, variable: String, Condition)
    case count(Operand)
    /// What forcing nil gives. Whatever is made of it is this too, and as a condition it has the truth that does not
    /// help the object to match.
    case undefined(truth: Bool)
    /// How a string and a constant compare with no regard to case, of which the engine can tell only if they are equal.
    case caselessOrder(Path, String)

    /// A way from the object, or from an element of a subquery, through stored properties.
    struct Path {
        enum End {
            case model(_ModelClass)
            case models(_ModelClass)
            case attribute(AnyCodec)
            case identifier
        }

        var route: PropertyPath
        var end: End
        var mayBeNil: Bool = false

        var isPresent: Condition {
            mayBeNil ? .comparison(Comparison(.path(route), .notEqual, .value(.null))) : .constant(true)
        }

        var unwrapped: Path { Path(route: route, end: end) }

        /// The way on from a model, or from those of a list, to its identifier.
        var identifier: Path {
            Path(route: appending(.property(_ModelClass.identifierColumn)), end: .identifier, mayBeNil: mayBeNil)
        }

        var codec: AnyCodec? { if case .attribute(let codec) = end { codec } else { nil } }

        func appending(_ step: PropertyPath.Step) -> PropertyPath {
            PropertyPath(route.steps + [step], from: route.variable)
        }
    }

    /// The term as a condition, if it is a Boolean.
    var condition: Condition? {
        switch self {
        case .constant(let value): return (value as? Bool).map(Condition.constant)
        case .condition(let condition): return condition
        case .path(let path):
            return path.codec?.kind == .primitive
                ? .comparison(Comparison(.path(path.route), .equal, .value(.bool(true)))) : nil
        case .choice(let test, let first, let second):
            guard let first = first.condition, let second = second.condition else { return nil }
            return Condition.any(of: .all(of: test, first), .all(of: test.negated, second))
        case .undefined(let truth): return .constant(truth)
        case .filtered, .count, .caselessOrder: return nil
        }
    }

    /// Applies `transform` to each thing that the term may turn out to be. Nil if it fails on any.
    func map(_ transform: (Term) -> Term?) -> Term? {
        if case .undefined = self { return self }
        guard case .choice(let test, let first, let second) = self else { return transform(self) }
        guard let first = first.map(transform), let second = second.map(transform) else { return nil }
        return .choice(test, then: first, else: second)
    }

    /// Applies `transform` to the value if there is one, and is `fallback` otherwise.
    func unwrapping(else fallback: Term, _ transform: (Term) -> Term?) -> Term? {
        map { term in
            switch term {
            case .constant(nil): fallback
            case .path(let path) where path.mayBeNil:
                transform(.path(path.unwrapped)).map { .choice(path.isPresent, then: $0, else: fallback) }
            default: transform(term)
            }
        }
    }
}
