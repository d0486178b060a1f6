import Foundation

/// How much of the heap is in use. Every thread counts, so call it only in an exit test.
public func allocatedBytes() -> Int {
    // A sanitizer brings its own allocator.
    if let count = dlsym(nil, "__sanitizer_get_current_allocated_bytes") {
        return unsafeBitCast(count, to: (@convention(c) () -> Int).self)()
    }
    // Swift does not import malloc.h. The report ends with the totals of all arenas.
    let report = unsafeBitCast(
        dlsym(nil, "malloc_info"), to: (@convention(c) (Int32, UnsafeMutableRawPointer?) -> Int32).self)
    let stream = tmpfile()!
    defer { fclose(stream) }
    _ = report(0, stream)
    rewind(stream)
    let text = FileHandle(fileDescriptor: fileno(stream)).readDataToEndOfFile()
    let lines = String(decoding: text, as: UTF8.self).split(separator: "\n")
    func size(_ type: String) -> Int {
        Int(lines.last { $0.contains("type=\"\(type)\"") }!.split(separator: "\"").dropLast().last!)!
    }
    return size("current") - size("fast") - size("rest")
}
