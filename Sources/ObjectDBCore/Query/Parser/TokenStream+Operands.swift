extension PropertyPath {
    /// Parses a key path such as `owner.name` or `items.@sum.price`. Only `self` is a reserved word here.
    package init(parsing text: String) throws(DatabaseError) {
        var tokens = try TokenStream(text)
        self = try tokens.readPath()
        guard tokens.current.kind == .end else { throw tokens.expected("the end of the key path") }
    }

    /// A path of property names that may have an aggregate, such as `"dogs.@count"` or `"dogs.@max.age"`.
    package init(dottedWithAggregates path: String) throws(DatabaseError) {
        self = path.contains("@") ? try PropertyPath(parsing: path) : PropertyPath(dotted: path)
    }
}

extension TokenStream {
    private static let constants: [String: Value] = [
        "TRUE": .bool(true), "YES": .bool(true), "FALSE": .bool(false), "NO": .bool(false), "NIL": .null, "NULL": .null,
    ]
    private static let namedSubscripts: [String: PropertyPath.Step] = [
        "FIRST": .index(0), "LAST": .index(-1), "SIZE": .count, "*": .everyElement,
    ]
    private static let functions: [String: PropertyPath.Step] = [
        "count": .count, "size": .count, "min": .aggregate(.min), "max": .aggregate(.max), "sum": .aggregate(.sum),
        "avg": .aggregate(.average), "allkeys": .keys, "keys": .keys, "allvalues": .values, "values": .values,
    ]

    /// Reads a constant, a list of constants or a key path.
    mutating func readOperand() throws(DatabaseError) -> Operand {
        if let constant = try readConstant() { return constant }
        if try take("{") { return Operand(.list(try readListElements())) }
        guard spelling != "AND", spelling != "OR" else { throw expected("a key path or a value") }
        let path = try readPath()
        guard spelling != "(" else { throw error("functions are not supported") }
        guard spelling != "*" else { throw error("arithmetic is not supported") }
        return .path(path)
    }

    private mutating func readConstant() throws(DatabaseError) -> Operand? {
        let constant: Operand
        switch current.kind {
        case .literal(let value): constant = .value(value)
        case .placeholder(let letter) where letter != "K": constant = try argument(for: letter)
        default: return try take(from: Self.constants).map(Operand.value)
        }
        try advance()
        return constant
    }

    private mutating func argument(for letter: Unicode.Scalar) throws(DatabaseError) -> Operand {
        let argument = try nextArgument()
        switch (letter, argument) {
        case ("@", .value), ("@", .list), ("@", .nested), ("@", .region), (_, .value(.null)): return argument
        case ("@", _): throw error("%@ takes a value or a list of values")
        case ("s", .value(.string)), ("S", .value(.string)): return argument
        case ("s", _), ("S", _): throw error("%\(letter) takes a string; use %@ for other values")
        case (_, .value(let value)) where value.isNumber || value.type == .bool: return argument
        default: throw error("%\(letter) takes a number; use %@ for other values")
        }
    }

    private mutating func readListElements() throws(DatabaseError) -> [NestedValue] {
        var values: [NestedValue] = []
        if try take("}") { return values }
        repeat {
            let start = self
            switch try readConstant() {
            case .value(let value)?: values.append(.value(value))
            case .nested(.object(let name, let members))?: values.append(.object(className: name, members: members))
            default: throw start.expected("a single value")
            }
        } while try take(",")
        try expect("}")
        return values
    }

    // MARK: Key paths

    mutating func readPath() throws(DatabaseError) -> PropertyPath {
        var path = PropertyPath()
        if case .variable(let name) = current.kind {
            path.variable = name
            try advance()
        } else if try !take("SELF") {
            try readComponent(into: &path, expecting: "a key path or a value")
            path.isUnanchored = subqueryDepth > 0 && path.variable == nil
        }
        while true {
            if try take(".") {
                try readComponent(into: &path, expecting: "a property name")
            } else if try take("[") {
                path.steps.append(try readSubscript())
                try expect("]")
            } else {
                return path
            }
        }
    }

    private mutating func readComponent(into path: inout PropertyPath, expecting what: String) throws(DatabaseError) {
        switch current.kind {
        case .placeholder("K"):
            let inserted = try keyPathArgument()
            if inserted.variable != nil {
                guard path == PropertyPath() else { throw error("a variable can only start a key path") }
                path.variable = inserted.variable
            }
            path.steps += inserted.steps
            try advance()
        case .function(let name) where name.lowercased() == "links":
            try advance()
            path.steps.append(try readBacklinks())
        case .function(let name):
            guard let step = Self.functions[name.lowercased()] else {
                throw expected("@count, @min, @max, @sum, @avg, @allKeys, @allValues or @links")
            }
            path.steps.append(step)
            try advance()
        default: path.steps.append(.property(try readName(expecting: what)))
        }
    }

    private mutating func keyPathArgument() throws(DatabaseError) -> PropertyPath {
        guard case .value(.string(let text)) = try nextArgument() else { throw error("%K takes a string") }
        do {
            return try PropertyPath(parsing: text)
        } catch {
            throw self.error("the argument for %K is not a key path (\(error.message.dropLast()))")
        }
    }

    private mutating func readName(expecting what: String) throws(DatabaseError) -> String {
        switch current.kind {
        case .word(let name), .escapedWord(let name):
            try advance()
            return name
        default: throw expected(what)
        }
    }

    private mutating func readBacklinks() throws(DatabaseError) -> PropertyPath.Step {
        var ahead = self
        guard try ahead.take(".") else { return .allBacklinks }
        if case .function = ahead.current.kind { return .allBacklinks }
        self = ahead
        let className = try readName(expecting: "a class name")
        try expect(".")
        return .backlinks(className: className, property: try readName(expecting: "a property name"))
    }

    private mutating func readSubscript() throws(DatabaseError) -> PropertyPath.Step {
        if let step = try take(from: Self.namedSubscripts) { return step }
        let start = self
        let isAny =
            if current.kind == .placeholder("K") {
                try nextArgument() == .value(.string("#any"))
            } else {
                current.kind == .escapedWord("any")
            }
        if isAny {
            try advance()
            return .everyElement
        }
        switch try readConstant() {
        case .value(.string(let key))?: return .key(key)
        case .value(.int(let index))?: return .index(Int(index))
        default: throw start.expected("a string, an integer, FIRST, LAST, SIZE, #any or *")
        }
    }
}
