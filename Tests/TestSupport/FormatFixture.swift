import Foundation

/// A file that a released format wrote, which must be readable for ever.
///
/// `WRITE_FIXTURE=1 swift test --enable-all-traits --filter writeFixtures` makes those of the current format again. Once
/// a format is released, never do that: give the next one files of its own.
public struct FormatFixture: Sendable, CustomStringConvertible {
    public static let directory: URL = Command.packageDirectory.appending(path: "Tests/ObjectDBToolTests/Fixtures")
    public static let areRewritten: Bool = ProcessInfo.processInfo.environment["WRITE_FIXTURE"] != nil

    /// Its name, without the extension.
    public let description: String

    public init(_ name: String) {
        description = name
    }

    /// The plain fixture of this name and, if this build can read it, its encrypted twin.
    public static func pair(_ name: String) -> [FormatFixture] {
        #if Encryption
            [FormatFixture(name), FormatFixture(name + "-encrypted")]
        #else
            [FormatFixture(name)]
        #endif
    }

    public var key: Data? { description.hasSuffix("-encrypted") ? Data(0..<64) : nil }

    private var url: URL { Self.directory.appending(path: description + ".realm") }

    /// Opening a file may change it, so tests use a copy.
    public func copy(to directory: TemporaryDirectory) throws -> URL {
        try Data(contentsOf: url).write(to: directory.file(description))
        return directory.file(description)
    }

    public func replace(with file: URL) throws {
        try Data(contentsOf: file).write(to: url)
    }
}
