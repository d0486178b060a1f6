import ObjectDB
import Testing

private enum Old {
    final class Person: Object {
        @Persisted(primaryKey: true) var login: String
        @Persisted(indexed: true) var age: Int
        @Persisted var boss: Person?
    }
}

private enum Renamed {
    final class Person: Object {
        @Persisted(primaryKey: true) var id: String
        @Persisted(indexed: true) var years: Int?
        @Persisted var manager: Person?
    }
}

private enum Years {
    final class Person: Object {
        @Persisted(primaryKey: true) var login: String
        @Persisted var years: Int = -1
        @Persisted var boss: Person?
    }
}

private enum Wider {
    final class Address: EmbeddedObject {
        @Persisted var city: String
        @Persisted var country: String = "Peru"
    }

    final class Person: Object {
        @Persisted(primaryKey: true) var login: String
        @Persisted var age: Int
        @Persisted var boss: Person?
        @Persisted var score: Double = 0.5
        @Persisted var tags: List<String>
        @Persisted var home: Address?
        @Persisted var mentor: Person?
    }
}

struct RenameTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
        try releases.start(with: Old.Person.self, [["bo", 30, ["al", 50] as [Any]]])
    }

    private func years(in realm: Realm) -> [Int] {
        realm.objects(Years.Person.self).sorted(byKeyPath: "login").map(\.years)
    }

    @Test func keysIndexesAndLinksAreRenamedThroughChains() throws {
        let realm = try releases.open(1, [Renamed.Person.self]) { migration in
            for (old, new) in [("login", "user"), ("user", "id"), ("age", "years"), ("boss", "manager")] {
                migration.renameProperty(onType: "Person", from: old, to: new)
            }
            migration.enumerateObjects(ofType: "Person") { old, _ in
                #expect(["login", "user", "id"].allSatisfy { (old?[$0] as? String)?.count == 2 })
            }
        }
        let bo = try #require(realm.object(ofType: Renamed.Person.self, forPrimaryKey: "bo"))
        #expect(realm.objects(Renamed.Person.self).sorted(byKeyPath: "years").last == bo.manager)
        try realm.write { realm.delete(try #require(bo.manager)) }
        #expect(bo.manager == nil && bo.years == 30)
    }

    @Test func aRenameCarriesWhatWasWrittenAndKeepsNewObjects() throws {
        let realm = try releases.open(1, [Years.Person.self]) { migration in
            migration.enumerateObjects(ofType: "Person") { old, new in
                new?["age"] = (old?["age"] as? Int ?? 0) + 1
                new?["years"] = 99
            }
            migration.create("Person", value: ["login": "cy", "years": 7] as [String: Any])
            migration.create("Person", value: ["login": "di", "age": 8] as [String: Any])
            migration.renameProperty(onType: "Person", from: "age", to: "years")
        }
        #expect(years(in: realm) == [51, 31, 7, 8])
    }

    @Test func heldValuesOfEveryKindReachTheirProperties() throws {
        let realm = try releases.open(1, [Wider.Person.self]) { migration in
            migration.enumerateObjects(ofType: "Person") { old, new in
                guard old?["login"] as? String == "bo" else { return }
                new?["points"] = 2
                new?["points"] = (old?["points"] as? Int ?? 0) + 1
                new?["labels"] = ["x", "y"]
                new?["address"] = ["city": "Lima"]
                new?["coach"] = new?["boss"]
            }
            let renames = [
                ("points", "marks"), ("marks", "score"), ("labels", "tags"), ("address", "home"), ("coach", "mentor"),
            ]
            for (old, new) in renames { migration.renameProperty(onType: "Person", from: old, to: new) }
        }
        let bo = try #require(realm.object(ofType: Wider.Person.self, forPrimaryKey: "bo"))
        #expect(bo.score == 3 && Array(bo.tags) == ["x", "y"] && bo.mentor?.login == "al")
        #expect(bo.home?.city == "Lima" && bo.home?.country == "Peru")
        #expect(bo.boss?.score == 0.5 && bo.boss?.home == nil)
    }

    @Test func aHeldValueMustFitOrBeDiscarded() throws {
        let hold: @Sendable (Migration) -> Void = {
            $0.enumerateObjects(ofType: "Person") { _, new in new?["points"] = "lots" }
        }
        let message = try releases.failure([Wider.Person.self], code: .invalidInput) { migration in
            hold(migration)
            migration.renameProperty(onType: "Person", from: "points", to: "score")
        }
        #expect(message.contains("'Person.score'") && message.contains("\"lots\""))
        let realm = try releases.open(1, [Wider.Person.self]) { migration in
            hold(migration)
            migration.discardProperty(onType: "Person", named: "points")
        }
        #expect(realm.objects(Wider.Person.self).first?.score == 0.5)
    }

    @Test(arguments: [("agee", "years"), ("age", "yeers")])
    func aMistypedNameMakesOpeningThrow(source: String, target: String) throws {
        let typo = "'Person.\(source == "age" ? target : source)'"
        let renaming = try releases.failure([Years.Person.self]) {
            $0.renameProperty(onType: "Person", from: source, to: target)
        }
        let copying = try releases.failure([Years.Person.self]) {
            $0.enumerateObjects(ofType: "Person") { old, new in new?[target] = old?[source] }
        }
        #expect(renaming.contains(typo) && copying.contains(typo))
    }

    @Test func aMistypedClassMakesOpeningThrow() throws {
        let renaming = try releases.failure([Years.Person.self]) {
            $0.renameProperty(onType: "Persons", from: "age", to: "years")
        }
        let copying = try releases.failure([Years.Person.self]) {
            $0.enumerateObjects(ofType: "Persons") { old, new in new?["years"] = old?["age"] }
        }
        #expect(renaming.contains("'Persons'") && copying.contains("'Persons'"))
    }

    @Test(arguments: [true, false])
    func aFileOlderThanARenamedPropertyKeepsTheDefault(discarding: Bool) throws {
        let realm = try releases.open(1, [discarding ? Years.Person.self : Wider.Person.self]) { migration in
            migration.renameProperty(onType: "Person", from: "later", to: discarding ? "years" : "score")
            if discarding { migration.discardProperty(onType: "Person", named: "age") }
        }
        #expect(discarding ? years(in: realm) == [-1, -1] : realm.objects(Wider.Person.self).first?.score == 0.5)
    }

    @Test func aRenameCannotMakeAPropertyRequired() throws {
        let optional = try Releases()
        try optional.start(with: Renamed.Person.self, [["al", 50]])
        let message = try optional.failure([Old.Person.self]) { migration in
            migration.renameProperty(onType: "Person", from: "years", to: "age")
        }
        #expect(message.contains("from Int? to Int"))
    }

    @Test func aClassWithNoObjectsHoldsNothingAndStillMigrates() throws {
        try releases.write(0, [Old.Person.self]) { $0.deleteAll() }
        let realm = try releases.open(1, [Years.Person.self]) { migration in
            migration.enumerateObjects(ofType: "Person") { _, new in new?["later"] = 1 }
            migration.renameProperty(onType: "Person", from: "later", to: "years")
        }
        #expect(realm.isEmpty)
    }

    @Test(arguments: [("login", "years", "still in the model"), ("age", "boss", "from Int to Person?")])
    func impossibleRenamesAreRefused(source: String, target: String, reason: String) throws {
        let message = try releases.failure([Years.Person.self]) {
            $0.renameProperty(onType: "Person", from: source, to: target)
        }
        #expect(message.contains(reason))
    }
}
