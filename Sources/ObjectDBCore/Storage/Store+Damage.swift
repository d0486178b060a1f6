// What happens when a read meets damage. Reads do not throw, so it depends on who is reading.
//
// - An operation that can fail *tolerates* damage. The store notes it, and every value reads as absent from then on.
//   The operation runs to its end and fails, and what it has decoded or changed is dropped before the next read.
// - Anything else traps, since it could only give a wrong answer.
//
// The two are told apart by how deep in `reading` they are. Each of the program's getters goes one deeper, so it traps
// even if it is called from inside an operation. The engine's own work in a write is in none, and fails that write.

extension Store {
    /// Runs part of a write. If it meets damage, the write fails.
    @inline(__always)
    package func toleratingDamage<Result, Failure>(_ body: () throws(Failure) -> Result) throws(Failure) -> Result {
        let outer = beginToleratingDamage()
        defer { endToleratingDamage(restoring: outer) }
        return try body()
    }

    /// The first half of ``toleratingDamage(_:)``, for callers in other modules, where that would not be inlined.
    @inline(__always)
    package func beginToleratingDamage() -> Int? {
        exchange(&toleratedDepth, with: hold.readDepth)
    }

    /// - Returns: Whether damage has been met.
    @inline(__always)
    @discardableResult
    package func endToleratingDamage(restoring outer: Int?) -> Bool {
        toleratedDepth = outer
        return hasMetDamage
    }

    /// Runs `body`, and throws in place of its result or its error if it meets damage.
    ///
    /// Before it passes on or keeps anything that it has read, `body` must call ``checkForDamage()``.
    package func catchingDamage<Value>(_ body: () throws -> Value) throws -> Value {
        let outcome = toleratingDamage { Result(catching: body) }
        guard let error = damage else { return try outcome.get() }
        dropWhatDamageReached()
        if !isWriting { damage = nil }
        throw error
    }

    package func checkForDamage() throws(DatabaseError) {
        if hasMetDamage, let damage { throw damage }
    }

    /// Runs a lookup in the current keys and values, and gives nil for damage that is tolerated.
    @inline(__always)
    func lookUp<Found>(_ find: (any KeyValues) throws(DatabaseError) -> Found?) -> Found? {
        do {
            try checkForDamage()
            return try find(current)
        } catch {
            didMeet(error)
            return nil
        }
    }

    /// Call when a value is absent that another refers to.
    func didMiss(_ part: String) {
        if snapshot.view?.hasGaps != true { didMeet(failure ?? reader.damage("\(part) is missing")) }
    }

    /// Drops all that may have been made from values that read as absent.
    @inline(never)
    func dropWhatDamageReached() {
        write?.buffer.discard()
        forgetCaches()
    }

    @inline(never)
    private func didMeet(_ error: DatabaseError) {
        guard hold.readDepth == toleratedDepth || isWriting && !hold.isReading else { trap(error.message) }
        guard damage == nil else { return }
        damage = error
        write?.fail(with: error)
    }
}
