import Foundation

extension URL {
    /// Where programs keep their data: `$XDG_DATA_HOME`, or else `~/.local/share`. It may not exist yet.
    @_disfavoredOverload
    public static var applicationSupportDirectory: URL {
        directory(inVariable: "XDG_DATA_HOME") ?? home.appending(path: ".local/share", directoryHint: .isDirectory)
    }

    /// `$XDG_DOCUMENTS_DIR`, or else `~/Documents`. It may not exist yet.
    @_disfavoredOverload
    public static var documentsDirectory: URL {
        directory(inVariable: "XDG_DOCUMENTS_DIR") ?? home.appending(path: "Documents", directoryHint: .isDirectory)
    }

    private static var home: URL { directory(inVariable: "HOME") ?? FileManager.default.homeDirectoryForCurrentUser }

    /// The XDG specification says to ignore a path that is not absolute.
    private static func directory(inVariable name: String) -> URL? {
        guard let path = getenv(name).map({ String(cString: $0) }), path.hasPrefix("/") else { return nil }
        return URL(filePath: path, directoryHint: .isDirectory)
    }
}
