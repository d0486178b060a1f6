/// How much of a write is hidden from each observer, because nested writes that asked for that made all of it.
///
/// Moments are the store's change stamps. A stretch that was rolled back holds no change, so it is hidden from all.
struct HiddenChanges {
    private let start: UInt64
    /// Nothing that was changed before this has been kept.
    private var emptyUntil: UInt64
    /// By observer: all that was changed before this is hidden from it.
    private var hiddenUntil: [Int: UInt64] = [:]

    init(start: UInt64) {
        self.start = start
        emptyUntil = start
    }

    /// The observers from which everything before `stamp` is hidden.
    func observers(hiddenUntil stamp: UInt64) -> [Int] {
        hiddenUntil.compactMap { $0.value == stamp ? $0.key : nil }
    }

    /// Hides the latest changes from an observer, which counts only if all earlier ones are hidden from it too.
    mutating func hide(_ stamps: Range<UInt64>, from observer: Int) {
        if hiddenUntil[observer] ?? emptyUntil >= stamps.lowerBound { hiddenUntil[observer] = stamps.upperBound }
    }

    /// Notes that the latest changes have been rolled back.
    mutating func skip(_ stamps: Range<UInt64>) {
        for observer in observers(hiddenUntil: stamps.lowerBound) { hiddenUntil[observer] = stamps.upperBound }
        if emptyUntil == stamps.lowerBound { emptyUntil = stamps.upperBound }
    }

    /// Takes over the record of a write that was nested in this one, and has been committed.
    mutating func absorb(_ inner: HiddenChanges) {
        skip(inner.start..<inner.emptyUntil)
        for (observer, end) in inner.hiddenUntil { hide(inner.start..<end, from: observer) }
    }
}

extension Store {
    /// The observers, by their numbers, from which all changes of the innermost write are hidden.
    package var unnotifiedObservers: [Int] { openWrite.level.hidden.observers(hiddenUntil: changeStamp) }

    /// Call when a nested write that began at `start` has been committed, and is to be hidden from an observer.
    package func hideChanges(since start: UInt64, from observer: Int) {
        openWrite.level.hidden.hide(start..<changeStamp, from: observer)
    }
}
