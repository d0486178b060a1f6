import ObjectDB
import Testing

@testable import ObjectDBCore

struct HierarchyDamageTests {
    private let fixture: Fixture
    private let session: Session

    init() throws {
        fixture = try Shelter.fixture()
        let realm = try fixture.open()
        try Shelter.fill(realm)
        try realm.write { realm.add(Shelter.Keeper(value: ["favorite": realm.objects(Shelter.Puppy.self)[0]])) }
        session = try openSession(at: fixture.url)
    }

    /// Sets the class of the puppy behind the engine's back.
    private func reclassify(as mark: (Table) -> Value?) throws {
        let table = try #require(session.table(named: "Animal"))
        try session.write { try table.classColumn?.set(mark(table) ?? .null, at: 2) }
    }

    @Test func checkFindsValuesAndLinksThatDoNotSuitAnObjectsClass() throws {
        try reclassify { $0.storedClass(storedAs: "Cat")?.mark }
        #expect(
            try fixture.faults().sorted() == [
                "'Cat.color' of object 2 is nil, but is not optional.",
                "'Dog.color' of object 2 has a value, but the object is of class 'Cat'.",
                "'Keeper.favorite' of object 0 links to an object of class 'Cat'.",
                "'Puppy.story' of object 2 has a value, but the object is of class 'Cat'.",
            ])
    }

    @Test func checkFindsAClassThatDoesNotExist() throws {
        try reclassify { _ in .int(1000) }
        #expect(try fixture.faults().contains("Object 2 of 'Animal' is of class 1000, which does not exist."))
    }

    @Test func recoveryKeepsClassesAndLinks() throws {
        var recovered = fixture.configuration
        recovered.fileURL = fixture.directory.file("recovered")
        #expect(try Recovery.recover(session, to: fixture.directory.file("recovered").path).losses == [])
        let realm = try Realm(configuration: recovered)
        #expect(realm.objects(Shelter.Animal.self).classNames == ["Animal", "Dog", "Puppy", "Cat"])
        #expect(realm.objects(Shelter.Keeper.self)[0].favorite is Shelter.Puppy)
    }

    @Test func recoveryTellsLostClassesByTheirValues() throws {
        let marks = try #require(session.table(named: "Animal")?.classColumn)
        try session.write { marks.table.chunks.foldPatch() }
        let chunk = try #require(
            session.store.reading { session.store.get(StorageKey(marks.id, 0), in: .chunks).map { Data($0) } })
        var bytes = try Data(contentsOf: fixture.url)
        for place in bytes.ranges(of: chunk) { bytes[place.upperBound - 1] ^= 1 }
        try bytes.write(to: fixture.directory.file("damaged"))

        var recovered = fixture.configuration
        recovered.fileURL = fixture.directory.file("recovered")
        let damaged = try openSession(at: fixture.directory.file("damaged"))
        let losses = try Recovery.recover(damaged, to: fixture.directory.file("recovered").path).losses
        #expect(losses.contains("Objects of 'Animal' whose class is now told by their values: 4."))
        let realm = try Realm(configuration: recovered)
        #expect(realm.objects(Shelter.Animal.self).classNames == ["Animal", "Dog", "Puppy", "Cat"])
        #expect(realm.objects(Shelter.Keeper.self)[0].favorite is Shelter.Puppy)
    }
}
