import ObjectDBCore

// What the `objectdb` tool does, without the cost of starting it.

/// Throws if `objectdb check` would report a fault.
func check(_ path: String) throws {
    let faults = Checker.faults(in: try Session(database: Database.open(.file(path: path), creating: false)))
    try require(faults.isEmpty, faults.joined(separator: "\n"))
}

func compact(_ path: String) throws {
    try ClosedFile.compact(at: path)
}
