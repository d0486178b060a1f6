import ObjectDB
import Testing

@Suite struct AnyRealmValueTests {
    @Test func everyScalarKeepsItsCase() throws {
        let (realm, person) = try Zoo.writing()
        let values: [AnyRealmValue] = [
            .int(1), .bool(true), .float(1), .double(1), .decimal128(1), .string("1"), .data(Data(count: 200)),
            .date(Date()), .objectId(.generate()), .uuid(UUID()), .object(person), .none,
        ]
        for value in values {
            person.extra = value
            #expect(person.extra == value)
            try realm.commitWrite()
            #expect(person.extra == value)
            realm.beginWrite()
        }
    }

    @Test func anObjectIsAddedAndItsDeletionLeavesNone() throws {
        let (realm, person) = try Zoo.writing()
        let dog = Zoo.Dog(value: ["Rex"])
        person.extra = .fromArray([.object(dog), .fromDictionary(["dog": .object(dog)])])
        #expect(person.extra.listValue?[0].object(Zoo.Dog.self) == dog)
        #expect(person.extra.listValue?[0].dynamicObject?.name as? String == "Rex")
        realm.delete(dog)
        #expect(person.extra.listValue?.count == 1)
        #expect(person.extra.listValue?[0].dictionaryValue?["dog"] == AnyRealmValue.none)
    }

    @Test func nestedCollectionsAreLiveAndGoWithTheirOwner() throws {
        let (realm, person) = try Zoo.writing()
        person["extra"] = ["numbers": [1, 2], "name": "x"] as [String: Any]
        let numbers = try #require(person.extra.dictionaryValue?["numbers"]?.listValue)
        numbers.insert(.fromArray([.int(0)]), at: 0)
        let inner = try #require(numbers[0].listValue)
        numbers.move(from: 0, to: 2)
        inner.append(.string("y"))
        let expected = AnyRealmValue.fromArray([.int(1), .int(2), .fromArray([.int(0), .string("y")])])
        #expect(person.detached().extra == .fromDictionary(["name": .string("x"), "numbers": expected]))

        person.extra = .list(numbers)
        #expect(person.detached().extra == expected && numbers.isInvalidated && inner.isInvalidated)
        realm.delete(person)
        #expect(realm.isEmpty)
    }

    @Test func nestingIsLimitedToOneHundred() throws {
        func nest(_ depth: Int) -> AnyRealmValue { (0..<depth).reduce(.int(1)) { inner, _ in .fromArray([inner]) } }
        let (realm, person) = try Zoo.writing()
        person.extra = nest(100)
        try realm.commitWrite()
        expectError(.invalidInput, mentioning: "100 deep") { try realm.write { person.extra = nest(101) } }
        #expect(person.detached().extra == nest(100))
    }
}
