import Testing

@testable import ObjectDBCore

/// Costs are counted in seeks, steps and rows, never in time.
@Suite struct QueryCostTests {
    static let homeCount: Int = 3_000

    let fixture: QueryFixture
    /// All homes but the last three are in the first. Those are in the second.
    let towns: [Value]

    init() throws {
        let fixture = try QueryFixture([
            Entity(name: "Town", properties: [.optional("code", .int)], indexes: [Entity.Index(["code"])]),
            Entity(
                name: "Home",
                properties: [
                    .optional("rank", .int), .optional("size", .int), .optional("name", .string),
                    .optional("town", .link, to: "Town"),
                ],
                indexes: [Entity.Index(["rank"])]),
        ])
        self.fixture = fixture
        towns = try (0..<2).map { try fixture.insert("Town", ["code": .int($0)]) }
        for number in 0..<Self.homeCount {
            let values: [String: Value] = [
                "rank": .int(Int64(number)), "size": .int(Int64(number)), "name": .string("The same street \(number)"),
                "town": towns[number < Self.homeCount - 3 ? 0 : 1],
            ]
            try fixture.insert("Home", values)
        }
        try fixture.session.commit()
    }

    var homes: Selection { fixture.all("Home") }

    var backlinks: Selection { Selection(.backlinks(fixture.column("Home", "town"), to: towns[0].target!)) }

    func seeks(_ body: () throws -> Void) rethrows -> Int {
        let tree = fixture.column("Home", "town").backlinks!.tree
        let before = tree.seekCount
        try body()
        return tree.seekCount - before
    }

    @Test func theFirstBacklinkTakesOneSeek() throws {
        #expect(seeks { _ = backlinks.evaluate().element(at: 0) } == 1)
        #expect(try seeks { _ = try backlinks.matching("size == 1").evaluate().element(at: 0) } == 2)
    }

    @Test func backlinksAreCountedOnce() {
        #expect(backlinks.evaluate().count == Self.homeCount - 3)
        #expect(seeks { _ = backlinks.evaluate().count } == 0)
    }

    @Test(arguments: [false, true])
    func aLoopOverBacklinksTakesAboutASeekForEach(isReversed: Bool) {
        let indices = Array(0..<Self.homeCount - 3)
        let count = seeks {
            for index in isReversed ? indices.reversed() : indices { _ = backlinks.evaluate().element(at: index) }
        }
        #expect(count < 3 * Self.homeCount)
    }

    @Test func aWriteThatAddsAndReadsBacklinksDoesNotGoThroughThemAgain() throws {
        try fixture.session.beginWrite()
        _ = backlinks.evaluate().element(at: backlinks.evaluate().count - 1)
        let count = try seeks {
            for _ in 0..<200 {
                let home = try fixture.insert("Home", ["town": towns[0]])
                #expect(backlinks.evaluate().element(at: backlinks.evaluate().count - 1) == home)
            }
        }
        #expect(count < 200 * 12)
    }

    @Test(arguments: [
        "town.@links.Home.town.@count > 3", "ANY town.@links.Home.town.size == 5",
        "town.@links.Home.town.@sum.size > 9000", "size < town.@links.Home.town.@sum.size",
        "SUBQUERY(town.@links.Home.town, $h, $h.size < 9).@count > 0",
    ])
    func rowsShareTheWalkThroughTheirTown(format: String) throws {
        let selection = try homes.matching(format)
        #expect(selection.evaluate().count >= Self.homeCount - 3)
        #expect(selection.stages[0].filters[0].meter.steps < 30 * Self.homeCount)
    }

    @Test func aSharedWalkIsForgottenWhenTheDataChanges() throws {
        let selection = try homes.matching("ANY town.@links.Home.town.size == -1")
        #expect(selection.evaluate().count == 0)
        try fixture.session.beginWrite()
        try fixture.column("Home", "size").set(.int(-1), at: 0)
        #expect(selection.evaluate().count == Self.homeCount - 3)
    }

    @Test func aSubqueryThatReadsItsRowIsNotShared() throws {
        let format = "rank < 9 AND SUBQUERY(town.@links.Home.town, $h, $h.size < SELF.size).@count > 4"
        #expect(try homes.matching(format).evaluate().count == 4)
    }

    @Test(arguments: [
        ("town.code == 1", "Find 3 rows in the index on Home(town) by way of the index on Town(code)"),
        ("town.code == 7", "Find 0 rows in the index on Home(town) by way of the index on Town(code)"),
        ("town.code == nil", "Scan Home"),
        ("rank < 2 OR (rank > 10 AND rank < 13)", "Find 4 rows in the index on Home(rank), and test each"),
        (
            "rank == 2999 OR town.code == 1",
            "Find 3 rows in the index on Home(rank) or the index on Home(town) by way of the index on Town(code), "
                + "and test each"
        ),
        ("rank == 1 OR size == 2", "Scan Home"),
    ])
    func linksAndAlternativesUseIndexes(format: String, plan: String) throws {
        #expect(try homes.matching(format).explain() == plan)
    }

    @Test(arguments: ["rank", "-rank", "size", "-size"])
    func theLastRowGathersOnlyTheBack(path: String) throws {
        let sorted = try sortedHomes(by: path)
        #expect(sorted.element(at: sorted.count - 1)?.target?.key == (path.first == "-" ? 0 : 2_999))
        #expect(sorted.front.items.isEmpty)
        #expect(sorted.back.items.count <= 1_024)
    }

    @Test func theLastOfRowsThatTieAtFirstLeavesTheRestUnsorted() throws {
        let sorted = try sortedHomes(by: "name")
        #expect(sorted.element(at: sorted.count - 1)?.target?.key == 999)
        #expect(sorted.back.unsettledCount > Self.homeCount / 2)
    }

    private func sortedHomes(by path: String) throws -> SortedRows {
        let key = SortKey(PropertyPath(dotted: String(path.trimmingPrefix("-"))), ascending: path.first != "-")
        let ordering = try Ordering([key], over: homes.elementType, in: homes.catalog, verb: "sort")
        return SortedRows(TableRows(fixture.table("Home"), filters: []), by: ordering)
    }

    @Test(arguments: [
        "ANY @links.Home.town.size == -1", "@links.Home.town.@sum.size == -1",
        "SUBQUERY(@links.Home.town, $h, $h.size == code).@count > 0", "code == 0 AND ANY @links.Home.town.size == code",
    ])
    func untrustedTextStopsAtItsLimit(format: String) throws {
        let towns = fixture.all("Town")
        let refused = try towns.matching(format)
        #expect(throws: DatabaseError.self) { try refused.checkingWork(limit: 100) }
        #expect(refused.stages[0].filters[0].meter.steps < 110)
        #expect(throws: Never.self) { try towns.matching(format).checkingWork(limit: 10 * Self.homeCount) }
    }

    @Test func theLimitIsForEachRowAndCountsText() throws {
        let selection = try homes.matching("name MATCHES '(a|b|c)*d'")
        #expect(throws: Never.self) { try selection.checkingWork(limit: 10) }
        try fixture.session.beginWrite()
        try fixture.column("Home", "name").set(.string(String(repeating: "a", count: 1_000)), at: 7)
        #expect(throws: DatabaseError.self) { try selection.checkingWork(limit: 10) }
    }
}
