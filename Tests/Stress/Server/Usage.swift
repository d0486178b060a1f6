import Foundation

/// What this process and its files take of the machine at one moment.
struct Usage: Codable {
    let heapKilobytes: Int
    let threads: Int
    let descriptors: Int
    let fileKilobytes: Int

    init(files: [String]) {
        let status = String(
            decoding: FileHandle(forReadingAtPath: "/proc/self/status")?.readDataToEndOfFile() ?? Data(), as: UTF8.self)
        func number(_ name: String) -> Int {
            status.split(separator: "\n").first { $0.hasPrefix(name) }.flatMap {
                Int($0.split(whereSeparator: \.isWhitespace)[1])
            } ?? 0
        }
        heapKilobytes = number("RssAnon")
        threads = number("Threads")
        descriptors = (try? FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").count) ?? 0
        fileKilobytes =
            files.reduce(0) { $0 + ((try? FileManager.default.attributesOfItem(atPath: $1))?[.size] as? Int ?? 0) }
            >> 10
    }
}
