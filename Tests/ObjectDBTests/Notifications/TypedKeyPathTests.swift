import ObjectDB
import TestSupport
import Testing

@Suite struct TypedKeyPathTests {
    final class Player: Object {
        @Persisted var goals: Int
        @Persisted var name: String
        @Persisted(originProperty: "squad") var teams: LinkingObjects<Team>

        var isScorer: Bool { goals > 0 }
    }

    final class Team: Object {
        @Persisted var city: String
        @Persisted var squad: List<Player>
        @Persisted var injured: MutableSet<Player>
        @Persisted var roles: Map<String, Player?>
        @Persisted var years: List<Int>
    }

    @Test func aSubscriptStandsForAnyElement() {
        let paths: [PartialKeyPath<Team>] = [
            \.squad[0].goals, \.squad[7].name, \.squad.first?.name, \.injured[2].goals, \.roles["keeper"]??.goals,
            \.squad[1].teams[1].city, \.squad,
        ]
        #expect(
            paths.map { SortDescriptor(keyPath: $0).keyPath } == [
                "squad.goals", "squad.name", "squad.name", "injured.goals", "roles.goals", "squad.teams.city",
                "squad",
            ])
    }

    @Test func observersHearOnlyOfTheirPaths() async throws {
        try await onNewThread {
            let realm = try makeRealm(Team.self)
            let player = Player()
            let team = Team(value: ["squad": [Player(), player], "roles": ["keeper": player]])
            try realm.write { realm.add(team) }
            var log: [String] = []
            let tokens = [
                team.observe(keyPaths: [\Team.squad[0].goals]) { _ in log.append("list") },
                team.roles.observe(keyPaths: [\.goals]) { _ in log.append("map") },
                team.observe(keyPaths: [\Team.years[0]]) { _ in log.append("values") },
                player.observe(keyPaths: [\Player.isScorer]) { _ in log.append("computed") },
                player.observe(keyPaths: [\Player.teams[0].city]) { _ in log.append("backlinks") },
            ]
            func heard(after change: () -> Void) throws -> [String] {
                realm.refresh()
                log = []
                try realm.write(change)
                realm.refresh()
                return log
            }
            let calls = [
                try heard { player.name = "Ann" }, try heard { player.goals = 1 },
                try heard {
                    team.city = "Oslo"
                    team.years.append(1)
                },
            ]
            #expect(calls == [[], ["list", "map", "computed"], ["values", "backlinks"]])
            #expect(Set(tokens + tokens).count == 5)
        }
    }
}
