import ObjectDBDiffing
import TestSupport
import Testing

@Suite struct SnapshotChangesTests {
    @Test(arguments: 0..<4 as Range<UInt64>)
    func replayingTheChangesGivesTheNewSnapshot(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        for _ in 0..<100 {
            let (sectionCount, itemCount) = (random.int(below: 6), random.int(below: 40))
            let old = Outline(sectionCount: sectionCount, itemCount: itemCount, using: &random)
            let new = Outline(sectionCount: sectionCount, itemCount: itemCount, using: &random)
            let changes = new.snapshot.changes(from: old.snapshot)
            var replayed = old
            replayed.replay(changes)
            #expect(replayed == new, "from \(old)")
            #expect(changes.isEmpty == (old == new))

            let deleted = changes.deletedItems.map(changes.old.itemIdentifier)
            let inserted = changes.insertedItems.map(changes.new.itemIdentifier)
            #expect(deleted == old.items.joined().filter { new.path(of: $0) == nil })
            #expect(inserted == new.items.joined().filter { old.path(of: $0) == nil })
            #expect(changes.movedItems.map(\.to) == changes.movedItems.map(\.to).sorted())
        }
    }

    @Test(arguments: 0..<4 as Range<UInt64>)
    func noFewerMovesWouldDo(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        for _ in 0..<50 {
            let sectionCount = random.pick([1, 1, 2, 3, 7])
            let old = Outline(sectionCount: sectionCount, itemCount: 8, using: &random)
            let new = Outline(sectionCount: sectionCount, itemCount: 8, using: &random)
            let changes = new.snapshot.changes(from: old.snapshot)

            let sections = old.sections.filter(new.sections.contains)
            let sectionMoves = fewestToRemove(from: sections) { $0 == new.sections.filter($0.contains) }
            #expect(changes.movedSections.count == sectionMoves, "\(old) to \(new)")

            let items: [Int] = old.items.joined().filter { new.path(of: $0) != nil }
            let itemMoves = fewestToRemove(from: items) {
                contents(of: old, keeping: $0) == contents(of: new, keeping: $0)
            }
            #expect(changes.movedItems.count == itemMoves, "\(old) to \(new)")
        }
    }

    @Test func aMovedSectionTakesItsItemsAlong() {
        let old = Outline(sections: ["a", "b", "c"], items: [[1, 2], [3], [4]]).snapshot
        var new = old
        new.moveSection("a", afterSection: "c")
        let changes = new.changes(from: old)
        #expect(changes.movedSections == [SnapshotMove(from: 0, to: 2)])
        #expect(changes.movedItems.isEmpty)
    }

    @Test func marksAreReportedAtNewPlacesForWhatBothSnapshotsHave() {
        let old = Outline(sections: ["a"], items: [[1, 2, 3]]).snapshot
        var new = Outline(sections: ["z", "a"], items: [[], [0, 1, 2, 3]]).snapshot
        new.reloadSections(["a", "z"])
        new.reloadItems([2, 0])
        new.reconfigureItems([3, 2, 1, 0])
        let changes = new.changes(from: old)
        #expect(changes.reloadedSections == [1])
        #expect(changes.reloadedItems == [[1, 2]])
        #expect(changes.reconfiguredItems == [[1, 1], [1, 3]])
        #expect(!new.changes(from: new).isEmpty)
    }

    /// Tries every subset.
    private func fewestToRemove<Element>(from elements: [Element], until agree: ([Element]) -> Bool) -> Int {
        var most = 0
        for mask in 0..<(1 << elements.count) where mask.nonzeroBitCount > most {
            let kept: [Element] = elements.indices.filter { mask & (1 << $0) != 0 }.map { elements[$0] }
            if agree(kept) { most = kept.count }
        }
        return elements.count - most
    }

    private func contents(of outline: Outline, keeping kept: [Int]) -> [String: [Int]] {
        let items: [[Int]] = outline.items.map { $0.filter(kept.contains) }
        return Dictionary(uniqueKeysWithValues: zip(outline.sections, items)).filter { !$0.value.isEmpty }
    }
}
