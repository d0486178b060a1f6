import Foundation
import Testing

/// Damages a file in place, at every occurrence of `text`.
public func flipBit(in file: URL, at text: String) throws {
    let bytes = try Data(contentsOf: file)
    let handle = try FileHandle(forWritingTo: file)
    var rest = bytes.indices
    try #require(bytes.range(of: Data(text.utf8)) != nil)
    while let found = bytes.range(of: Data(text.utf8), in: rest) {
        try handle.seek(toOffset: UInt64(found.lowerBound))
        try handle.write(contentsOf: [bytes[found.lowerBound] ^ 1])
        rest = found.upperBound..<bytes.endIndex
    }
    try handle.close()
}
