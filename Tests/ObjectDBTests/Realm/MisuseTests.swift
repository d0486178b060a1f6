import ObjectDB
import TestSupport
import Testing

/// Mistakes in a program stop it, with a message that names the place and the remedy.
@Suite struct MisuseTests {
    enum Misuse: String, CaseIterable, Codable {
        case changeOutsideWrite = "'Person.name' cannot be changed outside a write"
        case appendOutsideWrite = "'Person.scores' cannot be changed outside a write"
        case commitWithoutWrite = "no write to commit"
        case wrongThread = "'Person.name' was used from the wrong thread"
        case readDeleted = "'Person.name' was used, but its object was deleted"
        case useListOfDeleted = "'Person.scores' was used, but its object was deleted"
        case addDeleted = "cannot be stored again"
        case addForeign = "belongs to another Realm"
        case deleteUnmanaged = "'Dog' is unmanaged"
        case changeKey = "'Person.id' is a primary key"
        case updateWithoutKey = "'Dog' has no primary key"
        case wrongKeyType = "'Person.id' is of type Int"
        case indexOutOfRange = "'Person.scores' has 0 elements, so index 2 is out of range"
        case removeTooMany = "has 0 elements, so index 0 is out of range"
        case explainUnmanaged = "unmanaged collection of Dog cannot explain a query"
        case queryComputedProperty = "does not lead to a @Persisted property of 'Shirt'"
        case unknownProperty = "'Person' has no property 'nmae'"
        case wrongValueInInit = "'Dog.age' is of type Int, and cannot hold \"old\""
        case classOutsideSchema = "is not in this Realm's schema"
        case createEmbedded = "'Address' is embedded"
        case unknownEnumCase = "'Shirt.size' holds \"huge\""
        case writeReadOnly = "read-only Realm cannot be written to"
    }

    final class Shirt: Object {
        @Persisted var size: PropertyTypesTests.Size
        @Persisted var label: String

        var shout: String { label.uppercased() }
    }

    static func commit(_ misuse: Misuse) async throws {
        let (realm, person) = try Zoo.writing()
        let scores = person.scores
        if [.changeOutsideWrite, .appendOutsideWrite, .commitWithoutWrite].contains(misuse) { try realm.commitWrite() }
        if [.readDeleted, .useListOfDeleted, .addDeleted].contains(misuse) { realm.delete(person) }
        switch misuse {
        case .changeOutsideWrite: person.name = "x"
        case .appendOutsideWrite, .useListOfDeleted: scores.append(1)
        case .commitWithoutWrite: try realm.commitWrite()
        case .wrongThread: _ = try await onNewThread { [person = Smuggled(person)] in person.value.name }
        case .readDeleted: _ = person.name
        case .addDeleted: realm.add(person)
        case .addForeign: person.friend = try Zoo.writing().person
        case .deleteUnmanaged: realm.delete(Zoo.Dog())
        case .changeKey: person.id = 1
        case .updateWithoutKey: realm.add(Zoo.Dog(), update: .all)
        case .wrongKeyType: _ = realm.object(ofType: Zoo.Person.self, forPrimaryKey: "1")
        case .indexOutOfRange: _ = scores[2]
        case .removeTooMany: scores.removeLast()
        case .explainUnmanaged: _ = List<Zoo.Dog>().sorted(by: \.age).explain()
        case .queryComputedProperty: _ = try makeRealm(Shirt.self).objects(Shirt.self).where { $0.shout == "A" }
        case .unknownProperty: _ = person["nmae"]
        case .wrongValueInInit: _ = Zoo.Dog(value: ["age": "old"])
        case .classOutsideSchema: realm.add(Shirt())
        case .createEmbedded: realm.dynamicCreate("Address")
        case .unknownEnumCase:
            let shirts = try makeRealm(Shirt.self)
            try shirts.write { shirts.dynamicCreate("Shirt")["size"] = "huge" }
            _ = shirts.objects(Shirt.self)[0].size
        case .writeReadOnly:
            var configuration = realm.configuration
            configuration.readOnly = true
            try Realm(configuration: configuration, queue: nil).write {}
        }
    }

    @Test(arguments: Misuse.allCases) func itTraps(misuse: Misuse) async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            [misuse = misuse as Misuse] in try await MisuseTests.commit(misuse)
        }
        #expect(trapMessage(result).contains(misuse.rawValue))
    }
}
