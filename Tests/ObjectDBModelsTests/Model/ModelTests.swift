import RealmSwift
import SwiftData
import TestSupport
import Testing

@Suite struct ModelTests {
    struct Place: Codable, Equatable {
        var name: String
        var height: Double
    }

    final class Colour {
        let name: String
        init(_ name: String) { self.name = name }
    }

    final class ColourTransformer: ValueTransformer {
        override func transformedValue(_ value: Any?) -> Any? { (value as? Colour).map { Data($0.name.utf8) } }

        override func reverseTransformedValue(_ value: Any?) -> Any? {
            (value as? Data).map { Colour(String(decoding: $0, as: UTF8.self)) }
        }
    }

    typealias Count = UInt64

    @Model class Everything {
        var id = UUID()
        @Attribute(.unique) var count: Count = 0
        @Attribute var small: Int8 = 0
        var float: Float = 0
        var decimal: Decimal?
        var date = Date()
        var url: URL?
        var place: Place?
        var names: [String] = []
        var numbers: Set<UInt16>?
        var places: [String: Place] = [:]
        var `default`: String
        @Attribute(.externalStorage) var photo: Data?
        @Attribute(.ephemeral) var progress = 1
        @Attribute(.ephemeral) var hint: Colour?
        @Attribute(.transformable(by: ColourTransformer.self)) var colour: Colour?
        @Transient var views = 7
        @Transient var twice: Int { 2 * views }

        init(_ text: String) {
            self.default = text
            names = [self.default]
        }
    }

    @Model final class Forgetful {
        var name: String
        init() {}
    }

    final class Note: Object {
        @Persisted var text: String
    }

    @Test func everyTypeComesBack() throws {
        ValueTransformer.setValueTransformer(ColourTransformer(), forName: NSValueTransformerName("colour"))
        let context = try ModelContext.fresh(Everything.self)
        let made = Everything("a")
        (made.count, made.small, made.float, made.decimal) = (.max, .min, 1.5, Decimal(string: "-12.05"))
        (made.url, made.place) = (URL(string: "https://example.org/a?b"), Place(name: "b", height: .infinity))
        (made.numbers, made.places, made.photo) = ([1, 65535], ["c": Place(name: "c", height: 1)], Data(count: 99_999))
        (made.progress, made.views, made.colour, made.hint) = (2, 8, Colour("red"), Colour("blue"))
        try context.saved(made)

        let read = try #require(context.sibling.all(Everything.self).first)
        #expect(read !== made && read == made && read.id == made.id)
        #expect((read.count, read.small, read.float, read.decimal) == (.max, .min, 1.5, Decimal(string: "-12.05")))
        #expect((read.date, read.url, read.place, read.names) == (made.date, made.url, made.place, ["a"]))
        #expect((read.numbers, read.places, read.photo) == (made.numbers, made.places, made.photo))
        #expect((read.progress, read.twice, read.colour?.name, read.hint?.name) == (1, 14, "red", nil))
        made.progress = 3
        #expect(!context.hasChanges)
    }

    @Test func undoingADeleteBringsBackExternalData() throws {
        let (context, model, other) = (try ModelContext.fresh(Everything.self), Everything("a"), Everything("b"))
        (model.photo, other.count) = (Data([1, 2]), 1)
        try context.saved(model)
        context.undoManager = UndoManager()
        context.delete(model)
        try context.sibling.saved(other)
        #expect(model.isDeleted)
        try context.save()
        context.undoManager?.undo()
        try context.save()
        #expect((context.sibling.model(for: model.persistentModelID) as? Everything)?.photo == Data([1, 2]))
    }

    @Test func unsignedIntegersKeepTheirOrder() throws {
        let context = try ModelContext.fresh(Everything.self)
        for count: UInt64 in [.max, 0, 1 << 63, 10] {
            let model = Everything("")
            model.count = count
            try context.saved(model)
        }
        let descriptor = FetchDescriptor<Everything>(predicate: #Predicate { $0.count > 9 }, sortBy: [.init(\.count)])
        #expect(try context.fetch(descriptor).map(\.count) == [10, 1 << 63, .max])
    }

    @Test func aPropertyThatWasNeverSetFailsTheSave() throws {
        #expect(
            failure { try ModelContext.fresh(Forgetful.self).saved(Forgetful()) }.contains(
                "'Forgetful.name', which has no value"))
    }

    @Test func identifiersLastAndEncode() throws {
        let (context, book) = (try ModelContext.fresh(), Book("a"))
        let (id, hash) = (book.persistentModelID, book.hashValue)
        try context.saved(book)
        #expect(book.id == id && book.hashValue == hash && id < Book("b").id)
        let decoded = try JSONDecoder().decode(PersistentIdentifier.self, from: JSONEncoder().encode(id))
        #expect((context.sibling.model(for: decoded) as? Book)?.title == "a")
        let registered: [Book?] = [context, context.sibling].map { $0.registeredModel(for: id) }
        #expect(registered == [book, nil])
        #expect(context.model(for: Book("unsaved").id).isDeleted)
    }

    @Test func oneFileUsesBothAPIs() throws {
        let realm = try Realm(configuration: .init(inMemoryIdentifier: "both", objectTypes: [Note.self]))
        let book = try ModelContext.fresh().saved(Book("a"))
        try realm.write { realm.add(Note(value: [book.title])) }
        #expect(realm.objects(Note.self).first?.text == "a")
    }

    @Test func misuseIsDiagnosed() async throws {
        let directory = try TemporaryDirectory()
        let source = """
            import SwiftData
            @Model struct A {}
            @Model class B { var name = "" }
            @Model class C { @Transient var count: Int; lazy var next = 1; init() { count = 0 } }
            @Model class D { var work: () -> Void = {}; var size = 0 { didSet {} }; init() {} }
            @ModelActor class E {}
            """
        try Data(source.utf8).write(to: directory.file("Misuse.swift"))
        let errors = try await Command.typeCheck(directory.file("Misuse.swift")).errors
        for advice in [
            "only to a class", "add one to 'B'", "needs a default value", "remove 'lazy'",
            "make it Codable", "didSet do not run", "only to an actor",
        ] {
            #expect(errors.contains(advice))
        }
        withExtendedLifetime(directory) {}
    }
}

extension ModelTests.Forgetful: @unchecked Sendable {}
