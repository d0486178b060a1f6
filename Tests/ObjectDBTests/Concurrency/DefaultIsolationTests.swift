import ObjectDB
import TestSupport
import Testing

/// A module whose default isolation is the main actor, as in new Xcode projects.
@Suite struct DefaultIsolationTests {
    static let source = """
        import ObjectDB

        enum Size: String, PersistableEnum, Codable { case small, large }

        struct Colour: CustomPersistable {
            var persistableValue: String
            init(persistedValue: String) { persistableValue = persistedValue }
        }

        nonisolated extension URL: @retroactive FailableCustomPersistable {
            public init?(persistedValue: String) { self.init(string: persistedValue) }
            public var persistableValue: String { absoluteString }
        }

        final class Tag: EmbeddedObject, Codable {
            @Persisted var size: Size
        }

        class Animal: Object {
            @Persisted var name = ""

            override init() { super.init() }
            override class func primaryKey() -> String? { "name" }
            override var description: String { name }
        }

        final class AnimalCard: Projection<Animal> {
            @Projected(\\Animal.name) var title
        }

        final class Cat: Animal, ObjectKeyIdentifiable {
            @Persisted var tags: List<Tag>
            @Persisted var colour: Colour?
            @Persisted var photo: URL?

            convenience init(name: String) {
                self.init()
                self.name = name
            }
        }

        actor Shelter {
            func admit(_ configuration: Realm.Configuration) async throws {
                let realm = try await Realm(configuration: configuration, actor: self)
                let tag = try JSONDecoder().decode(Tag.self, from: Data(#"{"size": "large"}"#.utf8))
                try await realm.asyncWrite { realm.add(Cat(name: "Tom")) }
                try realm.write { realm.objects(Cat.self).sorted(by: \\.name)[0].tags.append(tag) }
            }
        }

        func run() async throws {
            let configuration = Realm.Configuration(inMemoryIdentifier: "cats")
            let realm = try await Realm(configuration: configuration)
            let cats = realm.objects(Cat.self).where { $0.tags.size == .large }
            try await Shelter().admit(configuration)
            for await update in cats.changes(keyPaths: [\\.name]) where !update.collection.isEmpty { break }
            print(Set(cats))
        }

        try await run()
        """

    @Test(arguments: ["5", "6"]) func modelsWorkOnEveryActor(languageMode: String) async throws {
        let directory = try TemporaryDirectory()
        let options = ["-swift-version", languageMode, "-default-isolation", "MainActor", "-warnings-as-errors"]
        let program = try await directory.build("cats", source: Self.source, options: options)
        let result = try await Command.run([program.path])
        #expect(result.output == "[Tom]\n", "\(result.errors)")
        withExtendedLifetime(directory) {}
    }
}
