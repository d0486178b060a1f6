/// A selection's elements in groups that share a key. It always answers for the session as that stands.
///
/// The first read after a change scans the keys, and the first aggregate of each path scans that path's values.
package final class Grouping {
    package struct Group {
        package let key: Value
        package let count: Int
    }

    private let selection: Selection
    private let key: Route
    private var cached: (partition: Partition, changeStamp: UInt64)?
    /// One for each of the partition's groups.
    private var summaries: [PropertyPath: [Summary]] = [:]

    /// It throws unless `path` leads to one value for each element. Across a nil link, that is nil.
    package init(_ selection: Selection, by path: PropertyPath) throws(DatabaseError) {
        if let variable = path.variable { throw .unknownVariable(variable) }
        let element = selection.elementType
        self.selection = selection
        key = try Route(path, from: element, in: selection.catalog)
        guard !key.isToMany, key.origin == .element else {
            throw DatabaseError(
                .invalidQuery, "Cannot group '\(element.name)' by '\(path)', which leads through a collection.")
        }
    }

    /// In the ascending order of their keys. None is empty.
    package var groups: [Group] { partition.groups }

    /// Where the group with a key is among the groups.
    package func position(of key: Value) -> Int? {
        let groups = groups
        let position = groups.indices.partitionPoint { groups[$0].key.compare(key) < 0 }
        return position < groups.count && groups[position].key == key ? position : nil
    }

    /// What ``Selection/aggregate(_:of:)`` would give for just the elements with a key.
    package func aggregate(_ kind: Aggregate, of path: PropertyPath, forKey key: Value) throws(DatabaseError) -> Value {
        let aggregation = try Aggregation(kind, of: path, over: selection.elementType, in: selection.catalog)
        guard let position = position(of: key) else {
            return Accumulator(kind, of: aggregation.route.type.value).result
        }
        let known = summaries[path] ?? partition.summaries(of: aggregation.route)
        summaries[path] = known
        return try aggregation.result(of: known[position][kind])
    }

    private var partition: Partition {
        let now = selection.catalog.store.changeStamp
        if let cached, cached.changeStamp == now { return cached.partition }
        let partition = Partition(selection.unorderedAnswer(), by: key)
        (cached, summaries) = ((partition, now), [:])
        return partition
    }
}
