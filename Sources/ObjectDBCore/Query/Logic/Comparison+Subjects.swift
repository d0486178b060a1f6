// What `FilterCompiler` decides once from a schema is decided here each time, from the values that are met.
extension Comparison {
    /// Whether the comparison holds, given what its two sides have come to.
    func holds(_ first: Subject, _ second: Subject) throws(DatabaseError) -> Bool {
        if quantifier == nil, relation == .in, case .value(.string) = second {
            return try Comparison(right, .contains, left, options: options).holds(second, first)
        }
        var identities: [NestedValue: Value] = [:]
        // A constant list or dictionary is equal only as a whole.
        let isWhole = (relation == .equal || relation == .notEqual) && second.isCollection && !right.isPath
        let isSecondToMany = second.isCollection && right.isPath && !first.isCollection
        let isFirstToMany = (quantifier != nil || left.fansOut) && !isSecondToMany
        let tested: Subject = isFirstToMany ? .list(first.elements) : isWhole ? .any(first) : first
        var values = tested.values(identities: &identities)
        var operands = (isWhole ? .any(second) : second).values(identities: &identities)

        let isTyped = !first.isUntyped && !second.isUntyped
        if isTyped, !right.isPath { operands = Self.converting(operands, toSuit: values) }
        if isTyped, !left.isPath { values = Self.converting(values, toSuit: operands) }
        let nilOrder = nilOrder(isText: isTyped && (values + operands).allSatisfy { $0.type?.isText != false })

        let isMembership = relation == .contains && quantifier == nil && first.isCollection && !left.fansOut
        func test(_ operands: [Value]) throws(DatabaseError) -> ValueTest {
            try ValueTest(isMembership ? .equal : relation, operands, options: options, nilOrder: nilOrder)
        }
        guard isSecondToMany, relation != .in, relation != .between else {
            return (quantifier ?? .any).holds(for: values, try test(operands).matches)
        }
        let tests = try operands.map { operand throws(DatabaseError) in try test([operand]) }
        return (quantifier ?? .any).holds(for: tests) { $0.matches(values[0]) }
    }

    /// The constants that were meant for a property that has these values.
    private static func converting(_ constants: [Value], toSuit values: [Value]) -> [Value] {
        guard let type = values.lazy.compactMap(\.type).first, values.allSatisfy({ $0.isNull || $0.type == type })
        else { return constants }
        return constants.map { $0.asConstant(for: type) }
    }
}

extension Operand {
    fileprivate var isPath: Bool {
        if case .path = self { true } else { false }
    }

    fileprivate var fansOut: Bool {
        if case .path(let path) = self { path.steps.contains(where: \.fansOut) } else { false }
    }
}
