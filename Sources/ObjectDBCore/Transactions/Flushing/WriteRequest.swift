import Dispatch
import Synchronization

/// A place in the line for a file's write lock, and then the turn that it leads to.
///
/// A turn is offered, and has to be claimed. An offer to a requester that does not block must be able to lapse, since
/// its thread may itself be waiting for the lock, or for someone who is. It then asks again, and keeps its place.
///
/// `@unchecked Sendable`: the queue's lock guards everything here that can change.
package final class WriteRequest: @unchecked Sendable {
    package struct Options: OptionSet, Sendable {
        /// The requester's thread waits, and so is sure to claim an offer.
        package static let blocks: Options = Options(rawValue: 1)
        /// The write must begin on a version that is on disk.
        package static let needsVersion: Options = Options(rawValue: 2)
        /// A task will hold the write, and may suspend while it does.
        package static let spansAwaits: Options = Options(rawValue: 4)

        package let rawValue: UInt8

        package init(rawValue: UInt8) {
            self.rawValue = rawValue
        }
    }

    enum Stage {
        /// It is not in the line: it is new, its offer has lapsed, or its turn has ended.
        case away
        case waiting
        case offered(until: DispatchTime)
        case running
        /// The lock could not be taken.
        case refused(DatabaseError)
        case withdrawn
    }

    private static let lastNumber: Atomic<UInt64> = Atomic(0)

    static var latestNumber: UInt64 { lastNumber.load(ordering: .relaxed) }

    let database: Database
    let options: Options
    /// Says whether the code that calls it is the code that will have to end the write.
    let isCaller: @Sendable () -> Bool
    /// Its place in the line.
    let number: UInt64 = WriteRequest.lastNumber.add(1, ordering: .relaxed).newValue
    /// Rises while the write is at work.
    let progress: Atomic<UInt64> = Atomic(0)
    /// When a waiter first saw `progress` as it is.
    var lastSeen: (progress: UInt64, time: ContinuousClock.Instant)?
    var stage: Stage = .away
    /// Called, once, when there is a reason to try a claim.
    var wake: (@Sendable () -> Void)?
    /// Each offer stands twice as long as the one before, so that a busy requester gets its turn.
    var lapsedOffers: Int = 0

    package init(on database: Database, options: Options = [], isCaller: @escaping @Sendable () -> Bool) {
        self.database = database
        self.options = options
        self.isCaller = isCaller
    }

    /// Joins the line, and calls `wake` once, on any thread, when it is time for ``Session/beginWrite(claiming:)``.
    package func whenReady(_ wake: @escaping @Sendable () -> Void) {
        database.writeQueue.enqueue(self, wake: wake)
    }

    /// Lets an offer lapse at once.
    package func decline() {
        database.writeQueue.decline(self)
    }

    /// Leaves the line for good, unless the write has begun. Whoever is waiting to be woken is.
    package func withdraw() {
        database.writeQueue.withdraw(self)
    }
}
