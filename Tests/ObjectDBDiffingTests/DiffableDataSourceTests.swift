import ObjectDBDiffing
import Testing

@Suite final class DiffableDataSourceTests {
    private let dataSource = DiffableDataSource<String, Int>()
    private var reports: [SnapshotChanges<String, Int>] = []

    init() {
        dataSource.onChange = { [unowned self] in reports.append($0) }
    }

    private func list(_ items: Int...) -> Snapshot { Outline(sections: ["a"], items: [items]).snapshot }

    @Test func reportsEachDifferenceAndLooksUpTheResult() {
        dataSource.apply(list(1, 2))
        dataSource.apply(list(2, 3), animatingDifferences: false)
        #expect(reports.map(\.insertedItems) == [[[0, 0], [0, 1]], [[0, 1]]])
        #expect(reports.map(\.deletedItems) == [[], [[0, 0]]])
        #expect(reports.map(\.isAnimated) == [true, false])
        #expect(dataSource.itemIdentifier(for: [0, 1]) == 3)
        #expect(dataSource.indexPath(for: 2) == [0, 0])
        #expect(dataSource.indexPath(for: 1) == nil)
        #expect(dataSource.sectionIdentifier(for: 0) == "a")
        #expect(dataSource.index(for: "a") == 0)
    }

    @Test func aMarkIsReportedOnce() {
        var snapshot = list(1, 2)
        dataSource.apply(snapshot)
        snapshot.reconfigureItems([2])
        snapshot.reloadItems([1])
        snapshot.reloadSections(["a"])
        dataSource.apply(snapshot)
        var isComplete = false
        dataSource.apply(dataSource.snapshot()) { isComplete = true }
        #expect(reports.map(\.reconfiguredItems) == [[], [[0, 1]]])
        #expect(isComplete)
    }

    @Test func reloadingDataReplacesEverything() throws {
        dataSource.apply(list(1, 2))
        var snapshot = list(2)
        snapshot.reloadItems([2])
        dataSource.applySnapshotUsingReloadData(snapshot)
        let changes = try #require(reports.last)
        #expect(changes.deletedSections == [0] && changes.insertedSections == [0])
        #expect(changes.deletedItems == [[0, 0], [0, 1]])
        #expect(changes.insertedItems == [[0, 0]])
        #expect(changes.reloadedItems.isEmpty)
    }

    @Test func snapshotsAppliedFromTheCallbackAreReportedInTurn() {
        var mirror = Outline()
        dataSource.onChange = { [unowned dataSource] changes in
            for item in changes.old.numberOfSections == 0 ? [2, 3] : [] {
                var snapshot = dataSource.snapshot()
                snapshot.appendItems([item])
                dataSource.apply(snapshot)
            }
            mirror.replay(changes)
        }
        dataSource.apply(list(1))
        #expect(mirror.items == [[1, 2, 3]])
    }

    @Test func anEditInTheSourceIsAReconfiguration() throws {
        let source = FakeSource([("a", [1, 2, 3])])
        dataSource.follow(source)
        source.receive?([("a", [2, 3]), ("b", [1])], [3, 1, 99])
        let changes = try #require(reports.last)
        #expect(reports.count == 2)
        #expect(changes.reconfiguredItems == [[0, 1], [1, 0]])
        #expect(changes.movedItems == [SnapshotMove(from: [0, 0], to: [1, 0])])
        #expect(changes.deletedItems.isEmpty && changes.insertedItems.isEmpty)
    }

    @Test func aSourceCanFillOneSection() {
        let source = FakeSource([("x", [1]), ("y", [2])])
        dataSource.follow(source, inSection: "main")
        #expect(Outline(dataSource.snapshot()) == Outline(sections: ["main"], items: [[1, 2]]))
        source.receive?([], [])
        #expect(Outline(dataSource.snapshot()) == Outline(sections: ["main"], items: [[]]))
    }

    @Test func followingEndsWhenReplacedOrStopped() {
        let (first, second) = (FakeSource([("a", [1])]), FakeSource([("a", [2])]))
        dataSource.follow(first)
        #expect(first.token != nil)
        dataSource.follow(second)
        #expect(first.token == nil)
        dataSource.stopFollowing()
        #expect(second.token == nil)
        first.receive?([], [])
        second.receive?([], [])
        #expect(dataSource.snapshot().itemIdentifiers == [2])
    }

    @Test func followingCanEndInItsFirstCallback() {
        let source = FakeSource([("a", [1])])
        dataSource.onChange = { [unowned dataSource] _ in dataSource.stopFollowing() }
        dataSource.follow(source)
        #expect(source.token == nil)
    }

    @Test func followingEndsWithTheDataSource() {
        let source = FakeSource([])
        DiffableDataSource<String, Int>().follow(source)
        #expect(source.receive != nil && source.token == nil)
    }
}

private final class FakeSource: SnapshotSource {
    private let initial: [(String, [Int])]
    private(set) var receive: (([(String, [Int])], [Int]) -> Void)?
    private(set) weak var token: AnyObject?

    init(_ initial: [(String, [Int])]) {
        self.initial = initial
    }

    func observeContents(_ receive: @escaping ([(String, [Int])], [Int]) -> Void) -> AnyObject {
        let token = NSObject()
        (self.receive, self.token) = (receive, token)
        receive(initial, [])
        return token
    }
}
