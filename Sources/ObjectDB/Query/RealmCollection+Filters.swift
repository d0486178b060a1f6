import Foundation
import ObjectDBCore

extension RealmCollection {
    /// Live results with the elements that meet a typed condition, as in `where { $0.age > 3 && $0.name != "Rex" }`.
    public func `where`(_ isIncluded: (Query<Element>) -> Query<Bool>) -> Results<Element> {
        refined(by: .filter(isIncluded(.element).condition))
    }

    /// Live results with the elements that meet a predicate string, as in `filter("age > %@", 3)`.
    ///
    /// It traps if the string is malformed. For text that the program did not write, use ``matching(_:_:)``.
    public func filter(_ predicateFormat: String, _ args: Any?...) -> Results<Element> {
        filter(predicateFormat, arguments: args)
    }

    /// Live results with the elements that meet a predicate, which must not have been made from a block.
    public func filter(_ predicate: NSPredicate) -> Results<Element> { refined(by: .filter(predicate.condition)) }

    /// Live results with the elements that meet a predicate string from an untrusted source.
    ///
    /// A predicate that goes through a collection or has a pattern is tried on each element at once, to see what it
    /// costs on the data as it is now.
    /// - Throws: ``Realm/Error`` with the position of the fault, if the text is malformed, does not suit the elements,
    ///   or asks for work that could take exponential time. Also if one element takes more than a million steps.
    public func matching(_ predicateFormat: String, _ args: Any?...) throws -> Results<Element> {
        try matching(predicateFormat, arguments: args)
    }

    /// The index of the first element that meets a typed condition.
    public func index(matching isIncluded: (Query<Element>) -> Query<Bool>) -> Int? {
        firstIndex(meeting: isIncluded(.element).condition)
    }

    /// The index of the first element that meets a predicate string.
    public func index(matching predicateFormat: String, _ args: Any?...) -> Int? {
        index(matching: FormatPredicate(predicateFormat, arguments: [_Datum](arguments: args)))
    }

    /// The index of the first element that meets a predicate.
    public func index(matching predicate: NSPredicate) -> Int? {
        guard _source.managed != nil else { return _source.unmanaged.firstIndex { predicate.evaluate(with: $0) } }
        return firstIndex(meeting: predicate.condition)
    }

    fileprivate func filter(_ format: String, arguments: [Any?]) -> Results<Element> {
        refined(
            by: .filter { identify throws(DatabaseError) in
                try Condition(format: format, arguments: [_Datum](arguments: arguments).operands(identifying: identify))
            })
    }

    fileprivate func matching(_ format: String, arguments: [Any?]) throws -> Results<Element> {
        let managed = _source.requireManaged(to: "bound the work of untrusted text")
        return try Realm.Error.translating(fileURL: nil) {
            try managed.checkThatOwnerIsReadable()
            let narrowed = try managed.attemptNarrowing { selection throws(DatabaseError) in
                let operands = try [_Datum](arguments: arguments)
                    .operands(identifying: managed.realm.comparableValue)
                return try selection.filtered(by: selection.condition(fromUntrusted: format, arguments: operands))
                    .checkingWork()
            }
            return Results(narrowed)
        }
    }

    private func firstIndex(meeting makeCondition: @escaping Refinement.MakeCondition) -> Int? {
        guard let managed = _source.managed else {
            return _source.unmanaged.firstIndex(where: UnmanagedResults.test(for: makeCondition))
        }
        let matches = managed.narrowed { selection throws(DatabaseError) in
            try Refinement.filter(makeCondition).applied(to: selection.settled, in: managed.realm)
        }
        // It goes by what is stored, since a custom type need not give back the very value that it was made from.
        return matches.datum(at: 0).flatMap(managed.index(of:))
    }
}

// A map is filtered as the collection of its values is. In a predicate string, `@allKeys` is the key of the value.

extension RealmKeyedCollection {
    /// Live results with the values that meet a typed condition.
    public func `where`(_ isIncluded: (Query<Value>) -> Query<Bool>) -> Results<Value> { _values.where(isIncluded) }

    /// Live results with the values that meet a predicate string. It traps if the string is malformed.
    public func filter(_ predicateFormat: String, _ args: Any?...) -> Results<Value> {
        _values.filter(predicateFormat, arguments: args)
    }

    /// Live results with the values that meet a predicate.
    public func filter(_ predicate: NSPredicate) -> Results<Value> { _values.filter(predicate) }

    /// Live results with the values that meet a predicate string from an untrusted source.
    /// - Throws: ``Realm/Error``, as ``RealmCollection/matching(_:_:)`` does.
    public func matching(_ predicateFormat: String, _ args: Any?...) throws -> Results<Value> {
        try _values.matching(predicateFormat, arguments: args)
    }
}
