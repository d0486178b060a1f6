import ObjectDBDiffing
import TestSupport

typealias Snapshot = DiffableSnapshot<String, Int>

/// The plain model that snapshots are checked against.
struct Outline: Equatable {
    var sections: [String] = []
    var items: [[Int]] = []

    var snapshot: Snapshot {
        var snapshot = Snapshot()
        snapshot.appendSections(sections)
        for (section, members) in zip(sections, items) { snapshot.appendItems(members, toSection: section) }
        return snapshot
    }

    func path(of item: Int) -> IndexPath? {
        for (section, members) in items.enumerated() {
            if let offset = members.firstIndex(of: item) { return IndexPath(item: offset, section: section) }
        }
        return nil
    }

    /// Follows the documented recipe, and takes nothing from the new snapshot but what was inserted.
    mutating func replay(_ changes: SnapshotChanges<String, Int>) {
        let old = self
        for path in (changes.deletedItems + changes.movedItems.map(\.from)).sorted(by: >) {
            items[path.section].remove(at: path.item)
        }
        let thinned = items
        for index in (changes.deletedSections + changes.movedSections.map(\.from)).sorted(by: >) {
            sections.remove(at: index)
            items.remove(at: index)
        }
        var newSections: [(Int, String, [Int])] = changes.movedSections.map {
            ($0.to, old.sections[$0.from], thinned[$0.from])
        }
        newSections += changes.insertedSections.map { ($0, changes.new.sectionIdentifiers[$0], []) }
        for (index, section, members) in newSections.sorted(by: { $0.0 < $1.0 }) {
            sections.insert(section, at: index)
            items.insert(members, at: index)
        }
        var newItems: [(IndexPath, Int)] = changes.movedItems.map { ($0.to, old.items[$0.from.section][$0.from.item]) }
        newItems += changes.insertedItems.map { ($0, changes.new.itemIdentifier(for: $0) ?? -1) }
        for (path, item) in newItems.sorted(by: { $0.0 < $1.0 }) { items[path.section].insert(item, at: path.item) }
    }
}

extension Outline {
    init(_ snapshot: Snapshot) {
        sections = snapshot.sectionIdentifiers
        items = sections.map(snapshot.itemIdentifiers(inSection:))
    }

    /// Most of the possible sections and items, in any order.
    init(sectionCount: Int, itemCount: Int, using random: inout SeededRandom) {
        sections = (0..<sectionCount).map { "s\($0)" }.shuffled(using: &random).filter { _ in !random.oneIn(5) }
        items = sections.map { _ in [] }
        for item in (0..<itemCount).shuffled(using: &random) where !sections.isEmpty && !random.oneIn(5) {
            items[random.int(below: sections.count)].append(item)
        }
    }
}
