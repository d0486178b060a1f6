/// Tells apart the elements of a live query's source, equal ones included, for as long as they are in it.
package typealias MemberID = UInt64

/// An element of a live query's source.
struct Member {
    var value: Value
    /// Its key, if the source is a map.
    var key: Value = .null
    /// What gives its place in the source, where its id does not.
    var label: Int64?
}

/// What a live query starts from, as it was when the query was last brought up to date.
protocol LiveSource: AnyObject {
    var count: Int { get }
    /// In any order.
    var allIDs: [MemberID] { get }
    /// The tables that elements can be rows of.
    var elementTables: [Table] { get }
    /// The members that the last update put another value in.
    var replaced: [MemberID] { get }

    func contains(_ id: MemberID) -> Bool
    /// It also answers for those that the last update removed.
    func member(_ id: MemberID) -> Member
    /// Where a member is in its list, set or map.
    func position(of id: MemberID) -> Int?
    /// The members that are among `rows`, and perhaps ids that are not members.
    func ids(of rows: RowSet) -> [MemberID]

    /// Catches up with the session.
    /// - Parameter impact: Nil if what changed is not known.
    /// - Returns: The members that came, went, moved or were replaced, or nil if any of them may have.
    func update(for impact: Impact?) -> [MemberID]?

    /// What is wrong with the source's own order, if it keeps one and anything is.
    func brokenInvariant() -> String?
}

extension LiveSource {
    var replaced: [MemberID] { [] }

    func position(of id: MemberID) -> Int? { nil }

    func brokenInvariant() -> String? { nil }
}
