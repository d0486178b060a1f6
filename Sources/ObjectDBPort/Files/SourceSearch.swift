import Foundation

/// Work on the files that failed, and ends the run.
struct FileError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }

    /// The error of the system call that has just failed.
    init(cannot action: String, _ path: String) {
        description = "Cannot \(action) '\(path)': \(String(cString: strerror(errno)))."
    }
}

/// The Swift files under some paths, each once.
///
/// A link that is met on the way is never followed: its target is either found anyway, or was not asked for.
struct SourceSearch {
    /// Directories of other people's code and of build products. Hidden ones are skipped too.
    private static let skipped: Set<String> = ["Pods", "Carthage", "DerivedData", "SourcePackages", "node_modules"]
    private static let skippedSuffixes: [String] = [".framework", ".xcframework", ".xcodeproj", ".xcworkspace"]

    /// Absolute, sorted, and free of links.
    private(set) var files: [String] = []
    private(set) var linksNotFollowed: [String] = []
    private let roots: [String]

    init(paths: [String]) throws {
        roots = try paths.map { path in
            guard let root = path.resolvedPath else { throw FileError(cannot: "read", path) }
            return root
        }
        for root in roots {
            switch try Self.kind(of: root) {
            case S_IFDIR: try search(root)
            case S_IFREG where root.hasSuffix(".swift"): files.append(root)
            default: throw FileError("'\(root.displayPath)' is neither a Swift file nor a directory.")
            }
        }
        files = Set(files).sorted()
        guard !files.isEmpty else { throw FileError("There is no Swift file in \(paths.joined(separator: ", ")).") }
    }

    private mutating func search(_ directory: String) throws {
        guard let names = try? FileManager.default.contentsOfDirectory(atPath: directory) else {
            throw FileError(cannot: "read", directory)
        }
        for name in names.sorted() where !Self.skips(name) {
            let path = directory.asDirectory + name
            switch try Self.kind(of: path) {
            case S_IFDIR: try search(path)
            case S_IFREG where name.hasSuffix(".swift"): files.append(path)
            case S_IFLNK:
                guard let target = path.resolvedPath,
                    try name.hasSuffix(".swift") || Self.kind(of: target) == S_IFDIR,
                    !roots.contains(where: { target.asDirectory.hasPrefix($0.asDirectory) })
                else { continue }
                linksNotFollowed.append(path.displayPath)
            default: continue
            }
        }
    }

    private static func skips(_ name: String) -> Bool {
        name.hasPrefix(".") || skipped.contains(name) || skippedSuffixes.contains(where: name.hasSuffix)
    }

    private static func kind(of path: String) throws -> mode_t {
        var status = stat()
        guard lstat(path, &status) == 0 else { throw FileError(cannot: "read", path) }
        return status.st_mode & S_IFMT
    }
}

extension String {
    /// An absolute path, made relative if it is under the current directory.
    var displayPath: String {
        let current = FileManager.default.currentDirectoryPath.asDirectory
        return hasPrefix(current) ? String(dropFirst(current.count)) : self
    }

    fileprivate var asDirectory: String { hasSuffix("/") ? self : self + "/" }

    fileprivate var resolvedPath: String? {
        guard let resolved = realpath(self, nil) else { return nil }
        defer { free(resolved) }
        return String(cString: resolved)
    }
}
