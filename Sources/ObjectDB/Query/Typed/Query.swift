import ObjectDBCore

/// Stands for an element, one of its properties, or a condition on them, inside the closure of `where`.
///
/// The closure runs once, to describe the query; no object is made to answer it. A path through a collection holds if
/// any element matches, separately for each comparison. To tie conditions to one element, `count` them as a subquery.
///
/// ```swift
/// let people = realm.objects(Person.self)
/// let withPuppy = people.where { $0.dogs.age < 1 }
/// let withOldRex = people.where { ($0.dogs.name == "Rex" && $0.dogs.age > 10).count > 0 }
/// let named = people.where { $0.name.starts(with: "an", options: .caseInsensitive) }
/// ```
///
/// Text is ordered by its bytes. Nil is level with nil and less than any text, and any other ordering of nil or NaN is
/// false. Nothing contains, starts with or ends with an empty or nil operand.
@dynamicMemberLookup
public struct Query<T> {
    let term: QueryTerm

    init(_ term: QueryTerm) {
        self.term = term
    }

    /// A stored property of the object.
    public subscript<V>(dynamicMember member: KeyPath<T, V>) -> Query<V> where T: ObjectBase { following(member) }

    /// Whether the property equals a value.
    public static func == (left: Query, right: T) -> Query<Bool> { left.compared(.equal, to: right) }

    /// Whether two properties, or two conditions, are equal.
    public static func == (left: Query, right: Query) -> Query<Bool> { left.compared(.equal, with: right.term) }

    /// Whether the property differs from a value. Nil differs from every other.
    public static func != (left: Query, right: T) -> Query<Bool> { left.compared(.notEqual, to: right) }

    /// Whether two properties, or two conditions, differ.
    public static func != (left: Query, right: Query) -> Query<Bool> { left.compared(.notEqual, with: right.term) }

    /// Whether the value is among these. It costs each row one lookup, however many they are.
    public func `in`<U: Sequence>(_ collection: U) -> Query<Bool> where U.Element == T { isAmong(collection) }

    func following<Root: _Persistable, V>(_ member: KeyPath<Root, V>) -> Query<V> {
        let names = KeyPathNames.names(of: member)
        let isCollection = (V.self as? any _Persistable.Type)?._type.column.isCollection == true
        return extended { $0.append(names.map(PropertyPath.Step.property), reachingCollection: isCollection) }
    }

    func extended<V>(_ edit: (inout QueryPath) -> Void) -> Query<V> {
        guard case .path(var path) = term else {
            trap("In a query, only a property can be aggregated or looked into. Compare a subquery's count as it is.")
        }
        edit(&path)
        return Query<V>(.path(path))
    }

    func compared<V>(_ relation: Comparison.Operator, to value: V, options: StringOptions = []) -> Query<Bool> {
        compared(relation, with: .constant(_Datum(any: value)), options: options)
    }

    func compared(_ relation: Comparison.Operator, with other: QueryTerm, options: StringOptions = []) -> Query<Bool> {
        Query<Bool>(.clause(.comparing(term, relation, other, options: options.textOptions)))
    }

    func isAmong(_ values: some Sequence) -> Query<Bool> {
        compared(.in, with: .constant(_Datum(elements: values.map { _Datum(any: $0) })))
    }
}

extension Query where T == Bool {
    /// Whether the condition fails.
    public static prefix func ! (query: Query) -> Query<Bool> { Query(.clause(query.term.clause.negated)) }

    /// Whether both conditions hold.
    public static func && (left: Query, right: Query) -> Query<Bool> {
        Query(.clause(QueryClause(.and, [left.term.clause, right.term.clause])))
    }

    /// Whether either condition holds.
    public static func || (left: Query, right: Query) -> Query<Bool> {
        Query(.clause(QueryClause(.or, [left.term.clause, right.term.clause])))
    }

    /// A subquery: how many elements of the one collection that this condition goes through meet all of it.
    public var count: Query<Int> { Query<Int>(.subqueryCount(term.clause)) }
}

extension Query where T: OptionalProtocol {
    /// A stored property of the linked object, which reads as nil if the link is nil.
    public subscript<V>(dynamicMember member: KeyPath<T.Wrapped, V>) -> Query<V> where T.Wrapped: ObjectBase {
        following(member)
    }

    /// Whether the value is among these. Nil is not.
    @_disfavoredOverload
    public func `in`<U: Sequence>(_ collection: U) -> Query<Bool> where U.Element == T.Wrapped { isAmong(collection) }
}

extension Query where T == AnyRealmValue {
    /// An element of the nested list, or nil if there is none. A negative position counts from the end.
    public subscript(position: Int) -> Query<AnyRealmValue> { extended { $0.append([.index(position)]) } }

    /// A value of the nested dictionary, or nil if there is none.
    public subscript(key: String) -> Query<AnyRealmValue> { extended { $0.append([.key(key)]) } }

    /// Any element of the nested list or dictionary.
    public var any: Query<AnyRealmValue> { extended { $0.append([.everyElement], reachingCollection: true) } }
}
