import ObjectDB
import Testing

@Suite struct ConstraintTests {
    final class Account: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(unique: true) var email: String?
        @Persisted var team: Team?
        @Persisted var number: Int

        override static func uniqueConstraints() -> [[String]] { [["team", "number"]] }
    }

    final class Team: Object {
        @Persisted var name: String
        @Persisted(onDelete: .deny) var members: List<Account>
    }

    final class Link: Object {
        @Persisted(onDelete: .cascade) var next: Link?
        @Persisted(onDelete: .cascade) var teams: Map<String, Team?>
    }

    @Test func uniquenessHoldsOnEveryPath() throws {
        let realm = try makeRealm(Account.self)
        try realm.write {
            realm.add([Account(value: [0, "a"]), Account(value: [1, "b"]), Account(value: [2]), Account(value: [3])])
        }
        let accounts = realm.objects(Account.self)
        let paths: [() -> Void] = [
            { realm.add(Account(value: [9, "a"])) }, { realm.dynamicCreate("Account", value: [9, "a"]) },
            { realm.create(Account.self, value: [1, "a"], update: .modified) }, { accounts[2].email = "a" },
            { accounts[1]["email"] = "a" }, { accounts.setValue("a", forKey: "email") },
        ]
        for path in paths { expectError(.fail, mentioning: "Account.email", "\"a\"") { try realm.write(path) } }
        #expect(Array(accounts.map(\.email)) == ["a", "b", nil, nil])
    }

    @Test func uniqueValuesMayCollideUntilTheCommit() throws {
        let realm = try makeRealm(Account.self)
        let (first, second) = (Account(value: [1, "a"]), Account(value: [2, "b"]))
        try realm.write { realm.add([first, second]) }
        try realm.write { (first.email, second.email) = ("b", "a") }
        try realm.write {
            realm.add(Account(value: [3, "a"]))
            realm.delete(second)
        }
        #expect(Array(realm.objects(Account.self).map(\.email)) == ["b", "a"])
    }

    @Test func aCompoundConstraintNeedsAllItsValuesToMatch() throws {
        let realm = try makeRealm(Account.self)
        let (red, blue) = (Team(), Team())
        func add(_ id: Int, _ team: Team, _ number: Int) throws {
            try realm.write { realm.add(Account(value: ["id": id, "team": team, "number": number])) }
        }
        try add(1, red, 7)
        try add(2, blue, 7)
        try add(3, red, 8)
        expectError(.fail, mentioning: "Account.team", "Account.number", "7") { try add(4, red, 7) }
    }

    @Test func denyIsJudgedAtTheCommitAndThroughCascades() throws {
        let realm = try makeRealm(Link.self)
        let link = try realm.write { realm.create(Link.self, value: ["teams": ["x": ["members": [[1]]]]]) }
        let paths: [() -> Void] = [
            { realm.delete(realm.objects(Link.self)) }, { realm.delete(realm.objects(Team.self)) },
            { realm.delete(link.teams) },
        ]
        for path in paths { expectError(.fail, mentioning: "Team.members", "deny") { try realm.write(path) } }
        try realm.write {
            realm.delete(link)
            realm.delete(realm.objects(Account.self))
        }
        #expect(realm.isEmpty)
    }

    @Test func aCascadeEndsAroundACycleAndOnlyOnDeletion() throws {
        let realm = try makeRealm(Link.self)
        let links = (0..<4).map { _ in Link() }
        try realm.write {
            realm.add(links)
            links[0].next = links[3]
            (links[0].next, links[1].next, links[2].next, links[3].next) = (links[1], links[2], links[0], links[0])
            realm.delete(links[1])
        }
        #expect(links.map(\.isInvalidated) == [true, true, true, false] && links[3].next == nil)
    }

    final class Step: Object {
        @Persisted(onDelete: .cascade) var next: Step?
    }

    /// Far deeper than a call stack could go. The benchmark's `cascade` case does a million.
    @Test func aCascadeRunsDownALongChain() throws {
        let realm = try makeRealm(Step.self)
        let head = (1..<50000).reduce(Step()) { tail, _ in
            let step = Step()
            step.next = tail
            return step
        }
        try realm.write { realm.add(head) }
        #expect(realm.count(of: "Step") == 50000)
        try realm.write { realm.delete(head) }
        #expect(realm.isEmpty)
    }
}
