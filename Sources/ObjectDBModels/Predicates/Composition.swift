// On Linux, Foundation's macros refuse `other.evaluate($0)`. These take their place for models: they spell each such
// call as a subscript, which Foundation's accept, and pass the rest on. They win only because their signatures are
// Foundation's with one constraint more. With a single input in place of the pack, some bodies would go to Foundation's.

/// Makes a predicate, as Foundation's macro does. Its body may also evaluate other predicates and expressions.
@freestanding(expression)
public macro Predicate<each Input: PersistentModel>(_ body: (repeat each Input) -> Bool) -> Predicate<
    repeat each Input
> =
    #externalMacro(module: "ObjectDBMacros", type: "PredicateMacro")

/// Makes an expression, as Foundation's macro does. Its body may also evaluate other predicates and expressions.
@freestanding(expression)
public macro Expression<each Input: PersistentModel, Output>(_ body: (repeat each Input) -> Output) -> Expression<
    repeat each Input, Output
> =
    #externalMacro(module: "ObjectDBMacros", type: "PredicateMacro")

/// Foundation's own `#Predicate`, under a name that cannot mean the one above.
@freestanding(expression)
public macro _Predicate<each Input>(_ body: (repeat each Input) -> Bool) -> Predicate<repeat each Input> =
    #externalMacro(module: "FoundationMacros", type: "PredicateMacro")

/// Foundation's own `#Expression`.
@freestanding(expression)
public macro _Expression<each Input, Output>(_ body: (repeat each Input) -> Output) -> Expression<
    repeat each Input, Output
> =
    #externalMacro(module: "FoundationMacros", type: "ExpressionMacro")

extension Predicate {
    /// What `#Predicate` spells `evaluate` as, for the type checker alone.
    public subscript(input: repeat each Input) -> Bool { trap("Call evaluate(_:) instead of this subscript.") }
}

extension Expression {
    /// What `#Predicate` spells `evaluate` as, for the type checker alone.
    public subscript(input: repeat each Input) -> Output { trap("Call evaluate(_:) instead of this subscript.") }
}

extension PredicateExpressions {
    /// A captured predicate or expression, evaluated on a part of the one around it.
    public struct _Evaluation<Input: PredicateExpression, Output>: PredicateExpression {
        let input: Input
        let variable: Variable<Input.Output>
        let body: any StandardPredicateExpression<Output>

        public func evaluate(_ bindings: PredicateBindings) throws -> Output {
            try body.evaluate(bindings.binding(variable, to: input.evaluate(bindings)))
        }
    }

    // swift-format-ignore: AlwaysUseLowerCamelCase
    /// What `#Predicate` expands a predicate's `evaluate` to.
    public static func build_subscript<Input>(_ predicate: Value<Predicate<Input.Output>>, _ input: Input)
        -> _Evaluation<Input, Bool>
    {
        _Evaluation(input: input, variable: predicate.value.variable, body: predicate.value.expression)
    }

    // swift-format-ignore: AlwaysUseLowerCamelCase
    /// What `#Predicate` expands an expression's `evaluate` to.
    public static func build_subscript<Input, Output>(
        _ expression: Value<Expression<Input.Output, Output>>, _ input: Input
    )
        -> _Evaluation<Input, Output>
    {
        _Evaluation(input: input, variable: expression.value.variable, body: expression.value.expression)
    }
}

extension PredicateExpressions._Evaluation: Sendable where Input: Sendable {}

// Foundation demands this of every node, although on Linux it encodes no predicate.
extension PredicateExpressions._Evaluation: Codable where Input: Codable {
    public init(from decoder: any Decoder) throws {
        throw DecodingError.dataCorrupted(
            .init(codingPath: decoder.codingPath, debugDescription: "A predicate cannot be decoded on Linux."))
    }

    public func encode(to encoder: any Encoder) throws {
        throw EncodingError.invalidValue(
            self, .init(codingPath: encoder.codingPath, debugDescription: "A predicate cannot be encoded on Linux."))
    }
}

extension PredicateExpressions._Evaluation: StandardPredicateExpression where Input: StandardPredicateExpression {}

extension PredicateExpressions._Evaluation: Lowerable {
    func lowered(by lowering: Lowering) -> Term? {
        lowering.term(for: input).flatMap { lowering.applying(body, variable: variable.key, to: $0) }
    }
}
