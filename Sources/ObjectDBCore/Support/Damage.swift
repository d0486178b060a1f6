extension DatabaseError {
    package static func damaged(_ fault: String) -> DatabaseError {
        DatabaseError(.damaged, "The database file is damaged: \(fault). Restore it from a backup.")
    }
}

/// Runs a decoder on behalf of a read that cannot throw. Damage stops the program rather than give a wrong answer.
@inline(__always)
package func trappingOnDamage<Result>(_ decode: () throws(DatabaseError) -> Result) -> Result {
    do {
        return try decode()
    } catch {
        trap(error.message)
    }
}
