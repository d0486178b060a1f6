import Foundation
import ObjectDBCore

// A query is checked when it is made: an unknown property or a constant of the wrong type traps there and then.

extension RealmCollection {
    /// Live results with the elements that meet a typed condition, as in `where { $0.age > 3 && $0.name != "Rex" }`.
    public func `where`(_ isIncluded: (Query<Element>) -> Query<Bool>) -> Results<Element> {
        filtered { realm throws(DatabaseError) in try ConditionBuilder.condition(isIncluded, in: realm) }
    }

    private func filtered(by condition: (RealmInstance) throws(DatabaseError) -> Condition) -> Results<Element> {
        let managed: ManagedCollection = _source.requireManaged(to: "be filtered")
        return Results(
            managed.narrowed { selection throws(DatabaseError) in try selection.filtered(by: condition(managed.realm)) }
        )
    }
}

extension RealmKeyedCollection {
    /// Live results with the values that meet a typed condition.
    public func `where`(_ isIncluded: (Query<Value>) -> Query<Bool>) -> Results<Value> { _values.where(isIncluded) }
}
