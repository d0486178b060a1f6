import Foundation
import ObjectDBCore

extension EncryptionKey {
    /// Reads a key from a file or a pipe, which holds either its bytes or their hexadecimal digits.
    init(contentsOf path: String) throws {
        let contents: Data
        do {
            // A database or a device may have been named by mistake, so only a little is read.
            contents = try FileHandle(forReadingFrom: URL(filePath: path)).read(upToCount: 1024) ?? Data()
        } catch {
            // The path is left out of the messages, in case the key itself was given in its place.
            throw DatabaseError(.fileAccess, "Cannot read the file that --key-file names.")
        }
        let digits = contents.map { Character(Unicode.Scalar($0)) }.filter { !$0.isWhitespace }.map(\.hexDigitValue)
        let isText = contents.count != Self.size && !digits.contains(nil)
        guard isText ? digits.count == 2 * Self.size : contents.count == Self.size else {
            throw DatabaseError(
                .invalidValue, "A key file must hold \(Self.size) bytes, or \(2 * Self.size) hexadecimal digits.")
        }
        let values = digits.compactMap { $0.map(UInt8.init) }
        try self.init(isText ? Data((0..<Self.size).map { values[2 * $0] << 4 | values[2 * $0 + 1] }) : contents)
    }
}
