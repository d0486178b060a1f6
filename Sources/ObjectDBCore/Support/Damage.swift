extension DatabaseError {
    /// - Parameter path: Nil in a decoder, which sees only bytes.
    @inline(never)
    static func damaged(_ fault: String, path: String? = nil) -> DatabaseError {
        let file = path.map { "'\($0)'" } ?? "The database file"
        return DatabaseError(
            .damaged,
            "\(file) is damaged: \(fault). Restore it from a backup, or save what is sound with `objectdb recover`.")
    }
}

/// Runs a decoder on bytes that match their checksum, on behalf of a read that cannot throw.
///
/// Only a faulty writer makes bytes that fail here. They stop the program rather than give a wrong answer.
@inline(__always)
func trappingOnDamage<Result>(_ decode: () throws(DatabaseError) -> Result) -> Result {
    do {
        return try decode()
    } catch {
        trap(error.message)
    }
}
