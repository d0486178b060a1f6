import Foundation

/// The contents of the files in a directory. Lock files hold no data, and count as empty.
struct DiskImage: Equatable {
    var files: [String: [UInt8]] = [:]

    /// Makes `directory` hold these files and no others.
    func write(to directory: String) throws {
        try? FileManager.default.removeItem(atPath: directory)
        try FileManager.default.createDirectory(atPath: directory, withIntermediateDirectories: false)
        for (name, bytes) in files {
            // A lock file is never synced, so anything may be found in it.
            let contents = name.hasSuffix("-lock") ? Data(repeating: 0xa5, count: 8192) : Data(bytes)
            try contents.write(to: URL(filePath: "\(directory)/\(name)"))
        }
    }
}

extension DiskImage {
    init(of directory: String) throws {
        for name in try FileManager.default.contentsOfDirectory(atPath: directory) {
            files[name] =
                name.hasSuffix("-lock") ? [] : Array(try Data(contentsOf: URL(filePath: "\(directory)/\(name)")))
        }
    }
}
