import Foundation
import ObjectDBCore
import Synchronization

/// A twelve-byte identifier that starts with the time of its making, and so makes a compact, ordered primary key.
public final class ObjectId: NSObject, NSCopying, Sendable {
    let storage: ObjectIdValue

    private static let counter: Atomic<UInt64> = Atomic(.random(in: 0 ... .max))

    init(_ storage: ObjectIdValue) {
        self.storage = storage
    }

    /// Creates the id that is all zeros. For a unique one, use ``generate()``.
    public override convenience init() {
        self.init(ObjectIdValue(seconds: 0, suffix: 0))
    }

    /// Reads an id from 24 hexadecimal digits.
    /// - Throws: ``Realm/Error`` with the code `invalidInput` if the string is anything else.
    public convenience init(string: String) throws {
        guard let storage = ObjectIdValue(hex: string) else {
            throw Realm.Error(DatabaseError(.invalidValue, Self.complaint(about: string)))
        }
        self.init(storage)
    }

    /// Reads an id from a literal of 24 hexadecimal digits, and traps if it is anything else.
    public convenience init(_ literal: StaticString) {
        guard let storage = ObjectIdValue(hex: literal.description) else {
            trap(Self.complaint(about: literal.description))
        }
        self.init(storage)
    }

    /// Creates an id from a time, the low three bytes of `machineId`, the low two of `processId`, and a counter.
    ///
    /// The time is cut to whole seconds, and clamped to the years 1970 to 2106.
    public convenience init(timestamp: Date, machineId: Int, processId: Int) {
        let machine = UInt64(machineId & 0xff_ffff)
        let process = UInt64(processId & 0xffff)
        let count = Self.counter.wrappingAdd(1, ordering: .relaxed).newValue & 0xff_ffff
        let suffix = machine << 40 | process << 24 | count
        self.init(ObjectIdValue(seconds: ObjectIdValue.seconds(at: timestamp), suffix: suffix))
    }

    /// Returns a new id, unique across threads and processes, that sorts after all that this process generated before.
    public static func generate() -> ObjectId { ObjectId(ObjectIdValue.generate()) }

    /// The id as 24 lowercase hexadecimal digits.
    public var stringValue: String { storage.description }

    /// When the id was made, in whole seconds.
    public var timestamp: Date { Date(timeIntervalSince1970: TimeInterval(storage.seconds)) }

    /// The id itself, which never changes.
    public func copy(with zone: NSZone? = nil) -> Any { self }

    public override var description: String { stringValue }

    public override var hash: Int { storage.hashValue }

    public override func isEqual(_ object: Any?) -> Bool { storage == (object as? ObjectId)?.storage }

    private static func complaint(about text: String) -> String {
        "\(text.quotedExcerpt) is not an ObjectId, which takes exactly 24 hexadecimal digits."
    }
}

extension ObjectId: Comparable {
    /// Whether both have the same twelve bytes.
    public static func == (left: ObjectId, right: ObjectId) -> Bool { left.storage == right.storage }

    /// Whether the first id sorts before the second, by their bytes and so first by time.
    public static func < (left: ObjectId, right: ObjectId) -> Bool { left.storage < right.storage }
}

extension ObjectId: ExpressibleByStringLiteral {
    /// Reads an id from a string literal, and traps unless that is 24 hexadecimal digits.
    public convenience init(stringLiteral literal: StaticString) { self.init(literal) }
}

extension ObjectId: Codable {
    /// Decodes a string of 24 hexadecimal digits.
    /// - Throws: `DecodingError` if the value is anything else.
    public convenience init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let text = try container.decode(String.self)
        guard let storage = ObjectIdValue(hex: text) else {
            throw DecodingError.dataCorruptedError(in: container, debugDescription: Self.complaint(about: text))
        }
        self.init(storage)
    }

    /// Encodes ``stringValue``.
    /// - Throws: What the encoder throws.
    public func encode(to encoder: any Encoder) throws { try stringValue.encode(to: encoder) }
}
