// Uses of API that has changed since the last release. `make api-check` compiles them against both.
import RealmSwift
import SwiftData

func looserConstraints<Model: ObjectBase & RealmCollectionValue>(
    models: Results<Model>, key: KeyPath<Model, Int>, numbers: List<Int>
) {
    let _: SectionedResults<Int, Model> = models.sectioned(by: key, ascending: false)
    let _: SectionedResults<Int, Model> = models.sectioned(by: key, sortDescriptors: [.init(keyPath: key)])
    let _: SectionedResults<Int, Int> = numbers.sectioned(by: { $0 % 2 }, ascending: false)
    let _: SectionedResults<Int, Int> = numbers.sectioned(by: \.bitWidth)
}

final class Dog: Object {
    @Persisted var age: Int

    override init() {}

    override var description: String { "\(age)" }
}

func keyPathsStayKeyPaths(dogs: Results<Dog>) -> SectionedResults<Int, Dog> { dogs.sectioned(by: \.age) }

struct Kennel {
    @ThreadSafe var first: Dog?
    let second: ThreadSafe<Dog> = ThreadSafe()
}

extension RealmKeyedCollection {
    func value(at key: Key) -> Value? { self[key] }
}

func existentials(map: any RealmKeyedCollection, sections: any RealmSectionedResult) -> Int {
    map.count + sections.count
}

extension Migration {
    func removeDogs() -> Bool { deleteData(forType: "Dog") }
}

let migrate: MigrationBlock = { migration, _ in _ = migration.removeDogs() }

func name(of key: ModelContext.NotificationKey) -> String {
    switch key {
    case .insertedIdentifiers, .updatedIdentifiers, .deletedIdentifiers: key.rawValue
    }
}

extension FetchResultsCollection {
    var identifiers: [PersistentIdentifier] { map(\.persistentModelID) }
}

func configurations() -> [ModelConfiguration] {
    let make = ModelConfiguration.init(
        _:schema:url:isStoredInMemoryOnly:allowsSave:groupContainer:cloudKitDatabase:cloudKitContainerIdentifier:)
    return [ModelConfiguration(), make(nil, nil, nil, true, true, .automatic, .automatic, nil)]
}
