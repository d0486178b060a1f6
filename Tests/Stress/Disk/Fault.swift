import DiskCalls
import Glibc

/// A way for the disk to fail, from one call on.
struct Fault {
    enum Kind: CaseIterable {
        /// That call fails.
        case once
        /// It and all later calls fail.
        case lasting
        /// Nothing can be written or synced from then on.
        case fullDisk
        /// The write reaches the page cache before it fails.
        case late
        /// The write reaches the page cache before it fails, and all later calls fail.
        case lateThenLasting
        /// Each write from then on reaches the page cache before it fails, and each sync fails.
        case alwaysLate

        /// Whether it differs from the other kinds only if it begins at a write.
        var needsWrite: Bool { self != .once && self != .lasting }
    }

    enum Outcome {
        case success
        case refusal(errno: Int32)
        case lateFailure
    }

    let kind: Kind
    /// The position of the first call that fails.
    let start: Int

    func outcome(of call: DiskCallKind, at position: Int) -> Outcome {
        guard position >= start else { return .success }
        return switch (kind, call) {
        case (.late, .write) where position == start, (.lateThenLasting, .write) where position == start,
            (.alwaysLate, .write):
            .lateFailure
        case (.once, _) where position == start, (.lasting, _), (.lateThenLasting, _), (.alwaysLate, .sync):
            .refusal(errno: EIO)
        case (.fullDisk, .write), (.fullDisk, .allocation), (.fullDisk, .sync):
            .refusal(errno: ENOSPC)
        default:
            .success
        }
    }
}
