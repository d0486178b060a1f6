import Foundation
import TestSupport
import Testing

/// A directory of sources that the tool is run in.
struct Workspace {
    let directory: TemporaryDirectory

    init(_ files: [String: String] = [:]) throws {
        directory = try TemporaryDirectory()
        for (name, text) in files { try write(Data(text.utf8), to: name) }
    }

    func write(_ data: Data, to name: String) throws {
        let url = directory.file(name)
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try data.write(to: url)
    }

    func data(_ name: String) throws -> Data { try Data(contentsOf: directory.file(name)) }

    func text(_ name: String) throws -> String { String(decoding: try data(name), as: UTF8.self) }

    /// Runs a program in the directory.
    @discardableResult
    func run(_ arguments: [String]) async throws -> Command {
        try await Command.run(["-C", directory.url.path] + arguments)
    }

    /// Runs one of the package's executables in the directory.
    @discardableResult
    func run(product: String = "objectdb-port", _ arguments: String...) async throws -> Command {
        try await run([Self.path(of: product)] + arguments)
    }

    static func path(of product: String) -> String { Command.buildDirectory.appending(path: product).path }

    /// Builds every Swift file into `app`, with the objects that these tests were linked from.
    func build(at location: SourceLocation = #_sourceLocation) async throws {
        let sources = try FileManager.default.subpathsOfDirectory(atPath: directory.url.path).filter {
            $0.hasSuffix(".swift")
        }
        let compiler = try await Command.build(
            directory.file("app"), from: sources.map(directory.file), options: ["-swift-version", "5", "-D", "DEBUG"])
        try #require(compiler.status == 0, "\(compiler.errors)", sourceLocation: location)
    }
}

/// What `--write` made of some files.
struct Ported {
    let files: [String: String]
    /// The lines of the report, without the summary.
    let findings: [String]
    /// Which files can move, without the last line.
    let summary: [String]
    let status: Int32

    /// It expects that a second run changes nothing.
    init(_ sources: [String: String], options: [String] = [], at location: SourceLocation = #_sourceLocation)
        async throws
    {
        let workspace = try Workspace(sources)
        let outcome = try await workspace.run([Workspace.path(of: "objectdb-port"), "--write", "."] + options)
        files = Dictionary(uniqueKeysWithValues: try sources.keys.map { ($0, try workspace.text($0)) })
        let lines = outcome.errors.split(separator: "\n").dropLast().map(String.init)
        findings = lines.prefix { $0.contains(/: (warning|error):/) }
        summary = Array(lines.dropFirst(findings.count))
        status = outcome.status
        #expect(outcome.errors.contains(" changed, "), "\(outcome.errors)", sourceLocation: location)
        #expect(try await workspace.run(".").output == "", sourceLocation: location)
    }

    /// Expects one finding for each of `fragments`, in order, that contains it.
    func expectFindings(_ fragments: [String], at location: SourceLocation = #_sourceLocation) {
        #expect(
            findings.count == fragments.count && zip(findings, fragments).allSatisfy { $0.contains($1) },
            "\(findings.joined(separator: "\n"))", sourceLocation: location)
    }
}

/// Ports a file that has `source` from its second line on, and expects it to become `result`, or else to stay.
func expectPort(
    _ source: String, _ result: String? = nil, findings: [String] = [], at location: SourceLocation = #_sourceLocation
) async throws {
    let head = "import RealmSwift\n"
    let ported = try await Ported(["A.swift": head + source + "\n"], at: location)
    #expect(ported.files["A.swift"] == head + (result ?? source) + "\n", sourceLocation: location)
    ported.expectFindings(findings, at: location)
    #expect(ported.status == (ported.findings.contains { $0.contains(": error: ") } ? 1 : 0), sourceLocation: location)
}

/// Expects what porting makes of the members of a model class, which start on the third line.
func expectMembers(
    _ source: String, _ result: String? = nil, objcMembers: Bool = false, findings: [String] = [],
    at location: SourceLocation = #_sourceLocation
) async throws {
    func model(_ members: String, objcMembers: Bool) -> String {
        let body = members.components(separatedBy: "\n").map { $0.isEmpty ? "" : "    " + $0 }.joined(separator: "\n")
        return "\(objcMembers ? "@objcMembers " : "")class Dog: Object {\n\(body)\n}"
    }
    try await expectPort(
        model(source, objcMembers: objcMembers), result.map { model($0, objcMembers: false) }, findings: findings,
        at: location)
}
