import ObjectDBCore

/// The model of some of the file's data: its state after each write that commits, in the order that their blocks ran.
///
/// It knows nothing of versions, so several writes may share one. A write that is to roll back never enters it.
final class History<State: Sendable>: Sendable {
    /// How many writes lie before a state.
    typealias Position = Int

    private let states: Guarded<[State]>
    private let lastReturned: Guarded<Position> = Guarded(0)

    init(startingWith state: State) {
        states = Guarded([state])
    }

    /// What the next write's block must find.
    var latest: State { states.withLock { $0[$0.count - 1] } }

    /// The least that a reader must see, if it starts to refresh now.
    var acknowledged: Position { lastReturned.withLock { $0 } }

    /// Adds the outcome of a write whose block is ending, and which is going to commit.
    func append(_ state: State) -> Position {
        states.withLock { states in
            states.append(state)
            return states.count - 1
        }
    }

    /// Call when the write that led to `position` has returned.
    func acknowledge(_ position: Position) {
        lastReturned.withLock { $0 = max($0, position) }
    }

    /// The first state from `start` on that explains what a reader saw.
    func first(from start: Position, where explains: (State) -> Bool) -> (position: Position, state: State)? {
        let states = states.withLock { $0 }
        return states[start...].firstIndex(where: explains).map { ($0, states[$0]) }
    }
}
