import Foundation

extension ObjectIdValue {
    private static let latest: Guarded<ObjectIdValue> = Guarded(ObjectIdValue(seconds: 0, suffix: 0))

    /// A new id that sorts after all that this process has generated, even if the clock is set back.
    ///
    /// Each second starts counting from a random 63-bit number, which keeps processes apart and cannot overflow.
    package static func generate() -> ObjectIdValue {
        let seconds = seconds(at: Date())
        return latest.withLock { latest in
            if seconds > latest.seconds {
                latest = ObjectIdValue(seconds: seconds, suffix: .random(in: 0..<1 << 63))
            } else {
                latest.suffix += 1
            }
            return latest
        }
    }

    /// The first four bytes of an id made at `date`, which is clamped to the years 1970 to 2106.
    package static func seconds(at date: Date) -> UInt32 {
        UInt32(Double.minimum(.maximum(date.timeIntervalSince1970, 0), Double(UInt32.max)))
    }
}
