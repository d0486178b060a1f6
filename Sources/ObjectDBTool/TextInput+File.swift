import Glibc
import ObjectDBCore
import ObjectDBExchange

extension TextInput {
    /// Reads a file, or standard input for `-`. The descriptor lasts until the tool exits.
    convenience init(path: String, encoding: Encoding, progress: ProgressHandler?) throws {
        func failure() -> DatabaseError {
            DatabaseError(.fileAccess, "Cannot read '\(path)': \(String(cString: strerror(errno))).")
        }
        let descriptor = path == "-" ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)
        var status = stat()
        guard descriptor >= 0, fstat(descriptor, &status) == 0 else { throw failure() }
        var done = 0
        try self.init(encoding: encoding) {
            try [UInt8](unsafeUninitializedCapacity: 1 << 16) { buffer, count in
                let length = read(descriptor, buffer.baseAddress, buffer.count)
                guard length >= 0 else { throw failure() }
                count = length
                done += length
                if status.st_size > 0 { progress?(min(1, Double(done) / Double(status.st_size))) }
            }
        }
    }
}
