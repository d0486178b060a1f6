import Realm
import RealmSwift
import Testing

/// This file imports the module `Realm` beside the type of that name.
@Suite struct RealmModuleTests {
    enum Size: Int, PersistableEnum, RealmEnum {
        case small, large
    }

    final class Part: RealmSwiftEmbeddedObject {
        @Persisted var size: Size
    }

    final class Kit: RealmSwiftObject {
        @Persisted var name: String
        @Persisted var parts: List<Part>
        @Persisted var codes: MutableSet<Int>
        @Persisted var notes: Map<String, String>
    }

    @Test func errorsGoByBothNames() {
        let missing = URL(filePath: "/nonexistent/\(UUID()).realm")
        let configuration: Realm.Configuration = .init(fileURL: missing, readOnly: true, objectTypes: [Kit.self])
        let error = #expect(throws: RLMError.self) { _ = try Realm(configuration: configuration) }
        #expect(error?.code == RLMError.Code.fileNotFound && error?.code == Realm.Error.fileNotFound)
        #expect(error.map { ($0 as NSError).domain } == RLMErrorDomain)
        #expect(Realm.Error.callFailed.code == .fail && Realm.Error.callFailed.localizedDescription == "Call failed")
    }

    @Test(arguments: [false, true]) func collectionsAreReadWithoutTheirTypes(isManaged: Bool) throws {
        let realm: Realm = try Realm(configuration: .init(inMemoryIdentifier: "\(UUID())", objectTypes: [Kit.self]))
        let kit = Kit(value: ["parts": [[0], [1]], "codes": [7], "notes": ["key": "text"]])
        if isManaged { try realm.write { realm.add(kit) } }
        func elements(_ name: String) -> [Any]? {
            (kit[name] as? any RLMSwiftCollectionBase).map { ($0._rlmCollection.count, $0._rlmCollection.object) }
                .map { count, element in (0..<count).map(element) }
        }
        #expect((elements("parts") as? [Part])?.map(\.size) == [.small, .large])
        #expect(elements("parts")?.first is RLMObjectBase)
        #expect(elements("codes") as? [Int] == [7] && elements("notes") as? [String] == ["text"])
        #expect(elements("name") == nil)
    }

    @Test func theSchemaGoesByItsObjectiveCNames() throws {
        let schema: RLMObjectSchema = try #require(Kit.sharedSchema())
        #expect(
            schema.properties.map { (property: RLMProperty) in property.type } == [
                RLMPropertyType.string, .object, .int, .string,
            ])
    }
}
