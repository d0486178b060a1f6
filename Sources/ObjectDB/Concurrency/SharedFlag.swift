import Synchronization

/// An atomic flag that copies of a struct, or closures on several threads, can share.
final class SharedFlag: Sendable {
    let isSet: Atomic<Bool> = Atomic(false)
}
