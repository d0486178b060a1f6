import ObjectDBCore

/// One step from a collection to results, in a form that managed and unmanaged collections can both take.
enum Refinement {
    /// Gives the value that an object is compared as.
    typealias Identify = (ObjectBase) -> Value
    typealias MakeCondition = (_ identify: @escaping Identify) throws(DatabaseError) -> Condition

    case filter(MakeCondition)
    case sort([SortKey])
    case distinct([PropertyPath])
    case limit(Int, offset: Int)

    func applied(to selection: Selection, in realm: RealmInstance) throws(DatabaseError) -> Selection {
        switch self {
        case .filter(let makeCondition): try selection.filtered(by: makeCondition(realm.comparableValue))
        case .sort(let keys): try selection.sorted(by: keys)
        case .distinct(let paths): try selection.distinct(by: paths)
        case .limit(let limit, let offset): selection.limited(to: limit, offset: offset)
        }
    }
}

extension RealmCollection {
    /// A query that does not suit the elements is a mistake in the program, and traps.
    func refined(by refinement: Refinement) -> Results<Element> {
        let source = _source
        if let managed = source.managed {
            return Results(
                managed.narrowed { selection throws(DatabaseError) in
                    try refinement.applied(to: selection, in: managed.realm)
                })
        }
        let base = (self as? Results<Element>)?.unmanaged ?? UnmanagedResults(source.unmanaged)
        return Results(unmanaged: base.refined(by: refinement))
    }
}
