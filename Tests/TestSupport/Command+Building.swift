import Foundation

extension Command {
    /// Builds a program from Swift files, with the objects of the libraries that these tests were linked from.
    public static func build(_ program: URL, from sources: [URL], options: [String] = []) async throws -> Command {
        let list = buildDirectory.appending(path: "ObjectDBPackageTests.product/Objects.LinkFileList")
        let modules = [
            "ObjectDB", "ObjectDBCore", "ObjectDBCoreData", "ObjectDBDiffing", "ObjectDBFoundation", "ObjectDBModels",
            "ObjectDBRealmFile",
            "Realm",
            "RealmSwift",
        ]
        let objects = try String(contentsOf: list, encoding: .utf8).split(separator: "\n").filter { line in
            modules.contains { line.contains("/\($0).build/") }
        }
        let objectList = program.appendingPathExtension("objects")
        try Data(objects.joined(separator: "\n").utf8).write(to: objectList)
        let output = ["-wmo", "-o", program.path, "@" + objectList.path]
        return try await run(["swiftc"] + options + output + moduleOptions + sources.map(\.path))
    }
}
