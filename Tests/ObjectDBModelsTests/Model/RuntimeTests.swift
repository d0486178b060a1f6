import Foundation
import TestSupport
import Testing

@testable import ObjectDBModels

/// What the library assumes of the Swift runtime, of the way that a program is built, and of its other modules.
@Suite struct RuntimeTests {
    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    private func output(of source: String, options: [String]) async throws -> String {
        let (file, program) = (directory.file("main.swift"), directory.file("program"))
        try Data(source.utf8).write(to: file)
        let build = try await Command.build(program, from: [file], options: options)
        try #require(build.status == 0, "\(build.errors)")
        return try await Command.run([program.path]).output
    }

    @Test func anUnknownLayoutOfKeyPathsIsRefused() throws {
        try KeyPathLayout.checkRuntime()
        let error = #expect(throws: SwiftDataError.self) { try KeyPathLayout.checkRuntime { _ in [] } }
        #expect(error?.reason == .unsupported)
        #expect(error?.description.contains("lays out key paths") == true)
    }

    @Test(arguments: ["-disable-reflection-names", "-disable-reflection-metadata"])
    func modelsNeedNoReflection(flag: String) async throws {
        let source = """
            import ObjectDBModels

            // Equal values with different JSON, which only a test in memory matches.
            enum Tag: Codable, Equatable {
                case none, named(String)

                static func == (left: Tag, right: Tag) -> Bool {
                    switch (left, right) {
                    case (.none, .none): true
                    case (.named(let left), .named(let right)): left.lowercased() == right.lowercased()
                    default: false
                    }
                }
            }
            @Model final class Note {
                var tag = Tag.named("Work")
                init() {}
            }
            let container = try ModelContainer(for: Note.self, configurations: .init(isStoredInMemoryOnly: true))
            let context = ModelContext(container)
            context.insert(Note())
            try context.save()
            let tag = Tag.named("work")
            print(try ModelContext(container).fetchCount(FetchDescriptor<Note>(predicate: #Predicate { $0.tag == tag })))
            """
        #expect(try await output(of: source, options: ["-Xfrontend", flag]) == "1\n")
    }

    @Test func standInsForFoundationYieldToAnotherModules() async throws {
        let other = """
            import Foundation

            public func autoreleasepool<T>(invoking body: () throws -> T) rethrows -> T { print("pool"); return try body() }
            open class UndoManager { public init() {} }
            extension Date: @retroactive CVarArg { public var _cVarArgEncoding: [Int] { [] } }
            extension URL {
                public static var applicationSupportDirectory: URL { URL(filePath: "/support") }
                public static var documentsDirectory: URL { URL(filePath: "/documents") }
            }
            extension IndexPath {
                public init(item: Int, section: Int) { self = [1, 2, 3] }
                public init(row: Int, section: Int) { self = [1, 2, 3, 4] }
                public var item: Int { 7 }
                public var row: Int { 8 }
                public var section: Int { 9 }
            }
            extension NSPredicate {
                public convenience init(format: String, _ arguments: Any?...) { self.init(value: true) }
                public convenience init(format: String, argumentArray: [Any]?) { self.init(value: true) }
            }
            extension PredicateExpressions {
                public static func build_localizedStandardContains<A: PredicateExpression, B: PredicateExpression>(
                    _ text: A, _ part: B
                ) -> Value<Bool> where A.Output: StringProtocol, B.Output: StringProtocol { Value(true) }

                public static func build_caseInsensitiveCompare<A: PredicateExpression, B: PredicateExpression>(
                    _ left: A, _ right: B
                ) -> Value<ComparisonResult> where A.Output: StringProtocol, B.Output: StringProtocol { Value(.orderedSame) }

                public static func build_localizedCompare<A: PredicateExpression, B: PredicateExpression>(
                    _ left: A, _ right: B
                ) -> Value<ComparisonResult> where A.Output: StringProtocol, B.Output: StringProtocol { Value(.orderedSame) }
            }
            """
        let source = """
            import ObjectDB
            import ObjectDBModels
            import Other
            // Only an import can choose between two types of one name.
            import class Other.UndoManager

            autoreleasepool { print(String(reflecting: UndoManager.self)) }
            print(URL.applicationSupportDirectory.path, URL.documentsDirectory.path)
            let path = IndexPath(item: 0, section: 0)
            print(path.count, IndexPath(row: 0, section: 0).count, path.item, path.row, path.section)
            print(NSPredicate(format: "?", 1).evaluate(with: 1), NSPredicate(format: "?", argumentArray: []).evaluate(with: 1))
            let same = ComparisonResult.orderedSame
            let predicates = [
                #Predicate<String> { $0.localizedStandardContains("b") },
                #Predicate<String> { $0.caseInsensitiveCompare("b") == same },
                #Predicate<String> { $0.localizedCompare("b") == same },
            ]
            print(try predicates.map { try $0.evaluate("a") }, [Date() as CVarArg].count)
            """
        let options = try await Command.buildModule("Other", source: other, in: directory.url)
        let expected = "pool\nOther.UndoManager\n/support /documents\n3 4 7 8 9\ntrue true\n[true, true, true] 1\n"
        #expect(try await output(of: source, options: options) == expected)
    }
}
