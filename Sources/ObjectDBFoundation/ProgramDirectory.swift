internal import CRuntime
import Foundation

/// The directory of the files that a program gives no path for, under `URL.applicationSupportDirectory`.
///
/// It is named as the program was started, since the executable's own name changes with an upgrade behind a link. A
/// directory that is named after the executable is still found. Where the names differ, a link in `.objectdb` records
/// the choice, so that it holds under either name and after the next upgrade.
package struct ProgramDirectory: Sendable {
    /// What Linux appends to the name of an executable that has been replaced.
    private static let deletedSuffix: String = " (deleted)"
    private static let lock: NSLock = NSLock()
    /// By the root and the process's name, both of which a program may change. `lock` guards it.
    private nonisolated(unsafe) static var known: [[String]: ProgramDirectory] = [:]

    package let url: URL
    /// The links that should lead here.
    private let records: [URL]

    /// It stays the same while the process runs, whatever happens to the executable.
    package static var current: ProgramDirectory {
        let root = URL.applicationSupportDirectory
        let processName = ProcessInfo.processInfo.processName
        let key = [root.path, processName]
        return lock.withLock {
            let directory = known[key] ?? ProgramDirectory(in: root, processName: processName)
            known[key] = directory
            return directory
        }
    }

    private init(in root: URL, processName: String) {
        let own = Self.removingDeletedSuffix(from: processName)
        // A name that the program has given itself outranks the others.
        let started = own == Self.executableName ? Self.startedName ?? own : own
        func record(of name: String) -> URL { root.appending(components: ".objectdb", name) }
        func recorded(for name: String) -> String? { Self.targetName(ofLink: record(of: name).path) }

        let candidates = [recorded(for: started), own, started, recorded(for: own), own + Self.deletedSuffix]
        let found = candidates.compactMap(\.self).first { name in
            var isDirectory: ObjCBool = false
            return FileManager.default.fileExists(atPath: root.appending(path: name).path, isDirectory: &isDirectory)
                && isDirectory.boolValue
        }
        url = root.appending(path: found ?? started)
        records = started == own ? [] : [started, own].map(record)
    }

    /// Call once a file has been opened for writing. If it is in this directory, later launches will look here.
    package func remember(ifHolding file: URL) {
        guard !records.isEmpty, file.deletingLastPathComponent().path == url.path else { return }
        for record in records where access(record.path, F_OK) != 0 {
            // Without the record the directory is still found by its name, so a failure is no reason not to open.
            mkdir(record.deletingLastPathComponent().path, 0o700)
            unlink(record.path)
            symlink("../" + url.lastPathComponent, record.path)
        }
    }

    private static var executableName: String? { targetName(ofLink: "/proc/self/exe").map(removingDeletedSuffix) }

    /// The name that was passed to `exec`. Unlike the first argument, it is no title that a launcher makes up.
    private static var startedName: String? {
        guard let path = objectdb_startedPath().map({ String(cString: $0) }),
            !path.hasPrefix("/proc/"), !path.hasPrefix("/dev/fd/")
        else { return nil }
        return path.split(separator: "/").last.map(String.init)
    }

    private static func targetName(ofLink path: String) -> String? {
        (try? FileManager.default.destinationOfSymbolicLink(atPath: path))?.split(separator: "/").last.map(String.init)
    }

    private static func removingDeletedSuffix(from name: String) -> String {
        name.hasSuffix(deletedSuffix) ? String(name.dropLast(deletedSuffix.count)) : name
    }
}
