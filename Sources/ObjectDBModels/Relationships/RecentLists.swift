/// Holds long lists that their objects cannot, so that a loop over them does not load them again and again.
struct RecentLists {
    /// So many are kept whatever their lengths, and more as long as all of them have no more than `objectLimit`.
    private static let alwaysKept: Int = 16
    private static let objectLimit: Int = 250_000

    private var lists: [ObjectIdentifier: (list: ModelList, lastUse: Int)] = [:]
    private var uses: Int = 0
    /// About how many objects have been added since the lists were last counted.
    private var growth: Int = 0

    mutating func keep(_ list: ModelList) {
        uses += 1
        guard lists.updateValue((list, uses), forKey: ObjectIdentifier(list)) == nil else { return }
        growth += list.count
        guard lists.count > Self.alwaysKept, growth > Self.objectLimit / 4 else { return }
        growth = 0
        var total = 0
        for (rank, entry) in lists.values.sorted(by: { $0.lastUse > $1.lastUse }).enumerated() {
            total += entry.list.count
            if rank >= Self.alwaysKept, total > Self.objectLimit { lists[ObjectIdentifier(entry.list)] = nil }
        }
    }

    /// Lets go of a list that is out of date.
    mutating func drop(_ list: ModelList) {
        lists[ObjectIdentifier(list)] = nil
    }
}
