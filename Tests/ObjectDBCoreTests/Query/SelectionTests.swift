import Testing

@testable import ObjectDBCore

/// Ann has Rex (3) and Fido (7); Bob has Rex twice, and Ann as his boss; Cy has nothing, and Bob as his boss.
private struct Kennel {
    let fixture: QueryFixture
    let ann: Value, bob: Value, cy: Value, rex: Value, fido: Value

    init() throws {
        let person: [Entity.Property] = [
            .optional("name", .string), .optional("age", .int), .optional("height", .float),
            .optional("boss", .link, to: "Person"), .optional("dogs", .link, .list, to: "Dog"),
            .optional("friends", .link, .list, to: "Person"), .optional("tags", .string, .set),
            .optional("scores", .double, .map), .optional("extra", .any),
        ]
        fixture = try QueryFixture([
            Entity(name: "Person", properties: person),
            Entity(
                name: "Dog", properties: [.optional("name", .string), .optional("age", .int)],
                backlinks: [Entity.Backlinks(name: "owners", table: "Person", column: "dogs")]),
        ])
        rex = try fixture.insert("Dog", ["name": .string("Rex"), "age": .int(3)])
        fido = try fixture.insert("Dog", ["name": .string("Fido"), "age": .int(7)])
        let nested = try fixture.session.table(TableSchema.nestedList.id)!.insert([.null])
        let list = Value.link(RowID(table: TableSchema.nestedList.id, key: nested))
        ann = try fixture.insert(
            "Person", ["name": .string("Ann"), "age": .int(5), "height": .float(1.1), "extra": list])
        bob = try fixture.insert("Person", ["name": .string("Bob"), "boss": ann, "extra": rex])
        cy = try fixture.insert("Person", ["name": .string("Cy"), "age": .int(5), "boss": bob, "extra": .int(2)])
        for (owner, dog) in [(ann, rex), (ann, fido), (bob, rex), (bob, rex)] {
            try fixture.collection("dogs", of: owner).append(dog)
        }
        for value in [Value.int(1), .string("two")] { try fixture.collection("elements", of: list).append(value) }
        try fixture.collection("friends", of: ann).append(ann)
        try fixture.collection("tags", of: ann).insert(member: .string("kind"))
        for (key, score) in [("art", 9), ("gym", .nan), ("law", 2)] as [(String, Double)] {
            try fixture.collection("scores", of: ann).setValue(.double(score), forKey: key)
        }
    }

    var people: Selection { fixture.all("Person") }

    func names(_ selection: Selection) -> String {
        selection.elements.map { object in
            let row = object.target!
            return fixture.session.table(row.table)!.columns[0].value(at: row.key).withBytes {
                String(decoding: $0, as: UTF8.self)
            }
        }.joined(separator: " ")
    }
}

@Suite struct SelectionTests {
    @Test func pathsLeadThroughLinksAndCollections() throws {
        let kennel = try Kennel()
        let cases: [(String, String)] = [
            ("boss.name == 'Ann'", "Bob"), ("boss.age == nil", "Ann Cy"), ("boss.boss.age > 1", "Cy"),
            ("height == 1.1", "Ann"), ("4 < age", "Ann Cy"), ("age == boss.boss.age", "Bob Cy"), ("'o' IN name", "Bob"),
            ("ANY dogs.age > 5", "Ann"), ("ALL dogs.age < 5", "Bob Cy"), ("NONE dogs.name == 'Rex'", "Cy"),
            ("ANY dogs.age > age", "Ann"), ("ANY dogs.age == 1 OR ANY dogs.age == 7", "Ann"),
            ("ANY dogs.age != 3 AND ANY dogs.age != 7", "Ann"), ("ANY dogs.age BETWEEN {4, 6}", ""),
            ("dogs.@count == 2", "Ann Bob"), ("dogs.@sum.age == 6", "Bob"), ("dogs.@avg.age == 5", "Ann"),
            ("dogs.@max.age == nil", "Cy"), ("dogs.age.@min == 3", "Ann Bob"), ("dogs[LAST].name == 'Fido'", "Ann"),
            ("'kind' IN tags", "Ann"), ("tags CONTAINS 'kin'", ""), ("ANY tags CONTAINS[c] 'KIN'", "Ann"),
            ("scores['art'] > 5", "Ann"), ("scores['art'] == nil", "Bob Cy"), ("scores.@allKeys == 'gym'", "Ann"),
            ("scores.@avg == 5.5", "Ann"), ("ALL scores.@allValues > 0", "Bob Cy"),
            ("ANY dogs.owners.name == 'Bob'", "Ann Bob"), ("ANY @links.Person.boss.name == 'Cy'", "Bob"),
            ("@links.@count == 2", "Ann"), ("extra[1] == 'two'", "Ann"), ("extra[*] == 1", "Ann"),
            ("extra.@count == 2", "Ann"), ("extra.name == 'Rex'", "Bob"), ("extra >= 2.0", "Cy"),
            ("SUBQUERY(dogs, $d, $d.age > 5 AND $d.name == 'Rex').@count > 0", ""),
            ("1 == SUBQUERY(dogs, $d, $d.age < SELF.age).@count", "Ann"),
            ("SUBQUERY(dogs, $d, SUBQUERY($d.owners, $o, $o != SELF).@count == 1).@count == 2", "Bob"),
        ]
        for (format, names) in cases { #expect(kennel.names(try kennel.people.matching(format)) == names, "\(format)") }
        #expect(try kennel.people.matching("boss == %@", .value(kennel.ann)).elements == [kennel.bob])
        #expect(try kennel.people.matching("%@ IN dogs", .value(kennel.fido)).elements == [kennel.ann])
        let unmanaged = Value.link(RowID(table: 0, key: RowID.missingKey))
        #expect(try kennel.people.matching("boss == %@", .value(unmanaged)).elements == [])
    }

    @Test func mistakesAreNamedAtOnce() throws {
        let kennel = try Kennel()
        let cases: [(String, String)] = [
            ("boss.nmae == 1", "'Person' has no property 'nmae'"), ("age == 'x'", "'age' is of type Int"),
            ("dogs.age == 1", "needs ANY"), ("age CONTAINS 1", "CONTAINS does not apply"),
            ("1 == 1", "both are constants"),
            ("boss > nil", "> does not apply"), ("name == age", "'age' is of type Int"), ("age IN 1", "a list"),
            ("ANY dogs.age == friends.age", "both collections"), ("dogs.@sum.name == 1", "@sum does not apply"),
            ("age.@count == 1", "must follow a collection"), ("name MATCHES '('", "regular expression"),
            ("SUBQUERY(dogs, $d, $e.age == 1).@count > 0", "$e is not"), ("ANY @links == nil", "@links must be"),
            ("'x' BEGINSWITH name", "must be on the left"), ("name <[c] 'x'", "cannot take [c]"),
        ]
        for (format, message) in cases {
            let error = #expect(throws: DatabaseError.self) { try kennel.people.matching(format) }
            #expect(error?.message.contains(message) == true, "\(format)")
        }
        #expect(throws: DatabaseError.self) { try kennel.people.matching("boss == %@", .value(kennel.rex)) }
        #expect(throws: DatabaseError.self) { try kennel.people.ordered("boss") }
        #expect(throws: DatabaseError.self) { try kennel.people.ordered("dogs.age") }
        #expect(throws: DatabaseError.self) { try kennel.people.aggregate(.sum, of: PropertyPath(dotted: "name")) }
    }

    @Test func sortsDistinctsAndLimitsCombine() throws {
        let kennel = try Kennel()
        let (people, age) = (kennel.people, [PropertyPath(dotted: "age")])
        #expect(kennel.names(try people.ordered("boss.age")) == "Cy Bob Ann")
        #expect(kennel.names(try people.ordered("-boss.age")) == "Ann Bob Cy")
        #expect(kennel.names(try people.ordered("-name").ordered("age")) == "Bob Cy Ann")
        #expect(kennel.names(try people.ordered("-name").distinct(by: age).ordered("name")) == "Bob Cy")
        #expect(kennel.names(try people.distinct(by: [PropertyPath(dotted: "boss.age")])) == "Bob Cy")
        #expect(kennel.names(try people.distinct(by: age).matching("name != 'Ann'")) == "Bob Cy")
        #expect(kennel.names(try people.limited(to: 2).matching("age == 5")) == "Ann")
        #expect(kennel.names(try people.limited(to: .max, offset: 1).ordered("-name").limited(to: 1)) == "Cy")
        #expect(people.limited(to: 2, offset: 5).evaluate().count == 0)
        #expect(try people.ordered("-age").limited(to: 2).aggregate(.sum, of: age[0]) == .int(10))
    }

    @Test func collectionsAndBacklinksAreSources() throws {
        let kennel = try Kennel()
        let dogs = Selection(.collection(kennel.fixture.collection("dogs", of: kennel.ann)))
        let owners = Selection(.backlinks(kennel.fixture.column("Person", "dogs"), to: kennel.rex.target!))
        let scores = Selection(.collection(kennel.fixture.collection("scores", of: kennel.ann)))
        #expect(kennel.names(try dogs.ordered("name")) == "Fido Rex")
        #expect(kennel.names(try owners.ordered("-name")) == "Bob Bob Ann")
        #expect(try scores.ordered("self").elements == [.double(.nan), .double(2), .double(9)])
        #expect(try scores.aggregate(.sum, of: PropertyPath()) == .double(11))
        let found = try scores.matching("@allKeys != 'gym' AND SELF > 0").ordered("self").evaluate()
        #expect((0...2).map(found.sourcePosition) == [2, 0, nil])

        kennel.fixture.session.catalog.delete([kennel.ann.target!])
        #expect(dogs.elements == [] && kennel.names(owners) == "Bob Bob")
    }

    @Test func decimalsAndMixedValuesAddUp() throws {
        let fixture = try QueryFixture([
            Entity(name: "Bill", properties: [.optional("price", .decimal), .optional("extra", .any)])
        ])
        for (price, extra) in [("0.1", Value.int(1)), ("0.2", .double(0.5)), ("nan", .string("x"))] {
            try fixture.insert("Bill", ["price": .decimal(DecimalValue(price)!), "extra": extra])
        }
        let (bills, price) = (fixture.all("Bill"), PropertyPath(dotted: "price"))
        #expect(try bills.aggregate(.sum, of: price) == .decimal(DecimalValue("0.3")!))
        #expect(try bills.aggregate(.average, of: price) == .decimal(DecimalValue("0.15")!))
        #expect(try bills.aggregate(.average, of: PropertyPath(dotted: "extra")) == .double(0.75))
        #expect(try bills.matching("price == 0.1 OR price == '0.2'").evaluate().count == 2)
    }

    @Test func aSumThatOverflowsThrows() throws {
        let kennel = try Kennel()
        try kennel.fixture.insert("Person", ["age": .int(.max)])
        #expect(throws: DatabaseError.self) { try kennel.people.aggregate(.sum, of: PropertyPath(dotted: "age")) }
        #expect(kennel.names(try kennel.people.matching("friends.@sum.age == 5")) == "Ann")
    }

    @Test func anIteratorOutlivesChangesAndASelectionMoves() throws {
        let kennel = try Kennel()
        let session = kennel.fixture.session
        let selection = try kennel.people.matching("age == 5").ordered("-name").limited(to: 5)
        try session.commit()
        let other = try selection.recipe.make(
            in: Session(database: session.database, like: session.catalog.layout).catalog)
        let iterator = kennel.people.evaluate().makeIterator()
        try session.write { session.catalog.delete([kennel.cy.target!]) }
        #expect(Array(IteratorSequence(iterator)) == [kennel.ann, kennel.bob, kennel.cy])
        #expect(selection.elements == [kennel.ann] && other.elements == [kennel.cy, kennel.ann])
    }

    @Test func anAnswerOutlivesChangesToWhatItDoesNotRead() throws {
        let fixture = try QueryFixture(
            ["A", "B"].map { Entity(name: $0, properties: [.optional("x", .int), .optional("y", .int)]) })
        let row = try #require(fixture.insert("A", ["x": .int(1)]).target).key
        let matches = try fixture.all("A").matching("x == 1").evaluate()
        try fixture.column("A", "y").set(.int(2), at: row)
        try fixture.insert("B", [:])
        #expect(matches.isCurrent && matches.count == 1)
        try fixture.column("A", "x").set(.int(2), at: row)
        #expect(!matches.isCurrent)
    }

    @Test func oneRowCanBeRetestedAndPlaced() throws {
        let kennel = try Kennel()
        let people = try kennel.people.matching("SUBQUERY(dogs, $d, $d.age > 5).@count > 0").ordered("-boss.age")
        let stage = people.stages[0]
        func names(_ footprint: Footprint) -> [[String]] {
            footprint.paths.map { $0.map { if case .column(let column) = $0 { column.qualifiedName } else { "" } } }
        }
        #expect(stage.filters[0].matches(kennel.ann) && !stage.filters[0].matches(kennel.bob))
        #expect(names(stage.filters[0].footprint) == [["Person.dogs"], ["Person.dogs", "Dog.age"]])
        guard case .sort(let ordering) = stage.arrangements[0] else { throw DatabaseError(.invalidQuery, "no sort") }
        #expect(ordering.compare(ordering.key(of: kennel.ann), ordering.key(of: kennel.bob)) < 0)
        #expect(names(ordering.footprint) == [["Person.boss", "Person.age"]])
    }

    @Test(arguments: [("age = 0 OR age = 5 AND NOT (", ")"), ("SUBQUERY(friends, $x, ", ").@count > 0")])
    func theDeepestNestingRunsOnASmallStack(opening: String, closing: String) async throws {
        let names = try await onSmallStack {
            let kennel = try Kennel()
            return kennel.names(try kennel.people.matching(nested(256, opening, "name = 'Ann'", closing)))
        }
        #expect(names == "Ann")
    }

    @Test func aTreeThatIsTooDeepIsRefused() throws {
        let deep = (0...256).reduce(Condition.constant(true)) { inner, _ in .not(inner) }
        #expect(throws: DatabaseError.self) { try Kennel().people.filtered(by: deep) }
    }
}
