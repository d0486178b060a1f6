import ObjectDBDiffing
import TestSupport
import Testing

@Suite struct DiffableSnapshotTests {
    @Test(arguments: 0..<6 as Range<UInt64>)
    func editsAgreeWithPlainArrays(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        var (snapshot, model) = (Snapshot(), Outline())
        for _ in 0..<200 {
            let before = (snapshot: snapshot, model: model)
            if model.sections.isEmpty || random.oneIn(3) {
                editSections(&snapshot, &model, using: &random)
            } else {
                editItems(&snapshot, &model, using: &random)
            }
            #expect(Outline(snapshot) == model)
            expectLookups(of: snapshot, toMatch: model)

            var replayed = Outline(before.snapshot)
            #expect(replayed == before.model, "a copy does not change")
            replayed.replay(snapshot.changes(from: before.snapshot))
            #expect(replayed == model)
        }
    }

    @Test func marksFollowTheirItemsAndGoWithThem() {
        var snapshot = Outline(sections: ["a", "b"], items: [[1, 2], [3, 4]]).snapshot
        snapshot.reloadItems([4, 1, 1])
        snapshot.reconfigureItems([3, 2])
        snapshot.reloadSections(["b", "a"])
        #expect(snapshot.reloadedItemIdentifiers == [1, 4])
        #expect(snapshot.reloadedSectionIdentifiers == ["a", "b"])
        snapshot.moveItem(2, afterItem: 4)
        #expect(snapshot.reconfiguredItemIdentifiers == [3, 2])

        snapshot.deleteSections(["b"])
        snapshot.appendSections(["b"])
        snapshot.appendItems([2, 3, 4])
        #expect(snapshot.reloadedItemIdentifiers == [1])
        #expect(snapshot.reconfiguredItemIdentifiers == [])
        #expect(snapshot.reloadedSectionIdentifiers == ["a"])

        snapshot.deleteAllItems()
        #expect(Outline(snapshot) == Outline())
    }

    @Test func looksUpNothingOutsideItself() {
        let snapshot = Outline(sections: ["a"], items: [[1]]).snapshot
        let paths: [IndexPath] = [[], [0], [0, 1], [1, 0], [-1, 0], [0, -1], [0, 0, 0]]
        #expect(paths.compactMap(snapshot.itemIdentifier).isEmpty)
        #expect([-1, 1].compactMap(snapshot.sectionIdentifier(for:)).isEmpty)
        #expect(snapshot.indexOfSection("b") == nil)
    }

    @Test func hasApplesNameAndCrossesTasks() async {
        var snapshot = NSDiffableDataSourceSnapshot<String, Int>()
        snapshot.appendSections(["a"])
        let sendable: any Sendable = snapshot
        #expect(await Task { (sendable as? Snapshot)?.sectionIdentifiers }.value == ["a"])
    }

    @Test(arguments: [
        (0, "already has the item '2'"), (1, "already has the item '7'"), (2, "already has the section 'a'"),
        (3, "no section 'z'"), (4, "no item '9'"), (5, "no item '9'"), (6, "no section 'z'"),
        (7, "Call appendSections first"), (8, "IndexPath(item:section:)"),
    ])
    func misuseTrapsAndNamesTheIdentifier(misuse: Int, message: String) async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            [misuse = misuse as Int] in
            var snapshot = Outline(sections: ["a", "b"], items: [[1, 2], [3]]).snapshot
            switch misuse {
            case 0: snapshot.appendItems([2])
            case 1: snapshot.insertItems([7, 7], beforeItem: 1)
            case 2: snapshot.appendSections(["a"])
            case 3: snapshot.appendItems([4], toSection: "z")
            case 4: snapshot.moveItem(1, afterItem: 9)
            case 5: snapshot.reconfigureItems([9])
            case 6: snapshot.reloadSections(["z"])
            case 7:
                snapshot.deleteAllItems()
                snapshot.appendItems([1])
            default: _ = IndexPath(index: 1).row
            }
        }
        #expect(trapMessage(result).contains(message))
    }

    @Test func indexPathsHaveSectionsItemsAndRows() {
        var path = IndexPath(row: 5, section: 2)
        #expect(path == [2, 5])
        #expect(path.section == 2 && path.item == 5 && path.row == 5)
        path.row += 1
        path.section = 0
        #expect(path == IndexPath(item: 6, section: 0))
    }

    private func expectLookups(of snapshot: Snapshot, toMatch model: Outline) {
        let all = Array(model.items.joined())
        let universe = Array(0..<20)
        #expect(snapshot.itemIdentifiers == all)
        #expect(snapshot.numberOfItems == all.count)
        #expect(snapshot.numberOfSections == model.sections.count)
        #expect(model.sections.map(snapshot.numberOfItems(inSection:)) == model.items.map(\.count))
        #expect(model.sections.compactMap(snapshot.indexOfSection) == Array(model.sections.indices))
        #expect(universe.map(snapshot.indexOfItem) == universe.map(all.firstIndex(of:)))
        #expect(universe.map(snapshot.indexPath) == universe.map(model.path))
        let owners: [String] = all.compactMap(model.path).map { model.sections[$0.section] }
        #expect(all.compactMap(snapshot.sectionIdentifier(containingItem:)) == owners)
    }

    private func editItems(_ snapshot: inout Snapshot, _ model: inout Outline, using random: inout SeededRandom) {
        let some = Array((0..<20).shuffled(using: &random).prefix(4))
        let fresh = some.filter { model.path(of: $0) == nil }
        let all = Array(model.items.joined())
        let after = random.oneIn(2)
        switch all.isEmpty ? 0 : random.int(below: 4) {
        case 0:
            let section = after ? model.sections.count - 1 : random.int(below: model.sections.count)
            snapshot.appendItems(fresh, toSection: after ? nil : model.sections[section])
            model.items[section] += fresh
        case 1:
            let anchor = random.pick(all)
            after ? snapshot.insertItems(fresh, afterItem: anchor) : snapshot.insertItems(fresh, beforeItem: anchor)
            guard let path = model.path(of: anchor) else { return }
            model.items[path.section].insert(contentsOf: fresh, at: path.item + (after ? 1 : 0))
        case 2:
            snapshot.deleteItems(some + some)
            model.items = model.items.map { $0.filter { !some.contains($0) } }
        default:
            let (item, anchor) = (random.pick(all), random.pick(all))
            after ? snapshot.moveItem(item, afterItem: anchor) : snapshot.moveItem(item, beforeItem: anchor)
            guard item != anchor else { return }
            model.items = model.items.map { $0.filter { $0 != item } }
            guard let path = model.path(of: anchor) else { return }
            model.items[path.section].insert(item, at: path.item + (after ? 1 : 0))
        }
    }

    private func editSections(_ snapshot: inout Snapshot, _ model: inout Outline, using random: inout SeededRandom) {
        let some = Array(["a", "b", "c", "d", "e", "f"].shuffled(using: &random).prefix(2))
        let fresh = some.filter { !model.sections.contains($0) }
        var added: [(String, [Int])] = fresh.map { ($0, []) }
        var rows = Array(zip(model.sections, model.items))
        let after = random.oneIn(2)
        let anchor = model.sections.randomElement(using: &random) ?? ""
        switch rows.isEmpty ? 0 : random.int(below: 4) {
        case 0:
            snapshot.appendSections(fresh)
            (rows, added) = (rows + added, [])
        case 1:
            after
                ? snapshot.insertSections(fresh, afterSection: anchor)
                : snapshot.insertSections(fresh, beforeSection: anchor)
        case 2:
            snapshot.deleteSections(some + some)
            (rows, added) = (rows.filter { !some.contains($0.0) }, [])
        default:
            let index = random.int(below: rows.count)
            let section = rows[index].0
            after
                ? snapshot.moveSection(section, afterSection: anchor)
                : snapshot.moveSection(section, beforeSection: anchor)
            added = section == anchor ? [] : [rows.remove(at: index)]
        }
        if let index = rows.firstIndex(where: { $0.0 == anchor }) {
            rows.insert(contentsOf: added, at: index + (after ? 1 : 0))
        }
        model = Outline(sections: rows.map(\.0), items: rows.map(\.1))
    }
}
