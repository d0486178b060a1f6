import Foundation

extension Value: Comparable, Hashable {
    /// The database's total order: negative, zero or positive as this value sorts before, with or after `other`.
    ///
    /// Types rank null, bool, number, string, data, date, ObjectId, UUID, link. Numbers of all types compare
    /// exactly by value, with NaN first and equal to itself, and both zeros equal. Strings compare by UTF-8 bytes.
    package func compare(_ other: Value) -> Int {
        switch (self, other) {
        case (.int(let left), .int(let right)): Self.order(left, right)
        case (.string(let left), .string(let right)): Self.order(utf8: left, right)
        case (.link(let left), .link(let right)): Self.order(left, right)
        case (.bool(let left), .bool(let right)): Self.order(left ? 1 : 0, right ? 1 : 0)
        case (.objectId(let left), .objectId(let right)): Self.order(left, right)
        case (.uuid(let left), .uuid(let right)): Self.order(left, right)
        case (.data(let left), .data(let right)):
            left.withUnsafeBytes { left in right.withUnsafeBytes { left.compare($0) } }
        case (.date(let left), .date(let right)):
            Self.order(real: left.timeIntervalSinceReferenceDate, right.timeIntervalSinceReferenceDate)
        default: rank == other.rank ? compareNumbers(other) : Self.order(rank, other.rank)
        }
    }

    /// Whether storing `other` in place of this value would change nothing, down to the type and the sign of zero.
    package func isIdentical(to other: Value) -> Bool {
        switch (self, other) {
        case (.float(let left), .float(let right)): left.bitPattern == right.bitPattern
        case (.double(let left), .double(let right)): left.bitPattern == right.bitPattern
        case (.decimal(let left), .decimal(let right)): left.bitPattern == right.bitPattern
        default: type == other.type && self == other
        }
    }

    @inline(never)
    package static func == (left: Value, right: Value) -> Bool { left.compare(right) == 0 }

    package static func < (left: Value, right: Value) -> Bool { left.compare(right) < 0 }

    @inline(never)
    package func hash(into hasher: inout Hasher) {
        switch self {
        case .null: hasher.combine(0)
        case .bool(let bool): hasher.combine(bool)
        case .int(let int): hasher.combine(int)
        case .float(let float): Self.hash(real: Double(float), into: &hasher)
        case .double(let double): Self.hash(real: double, into: &hasher)
        case .decimal(let decimal):
            if let int = decimal.exactInteger {
                hasher.combine(int)
            } else if let real = decimal.exactDouble {
                Self.hash(real: real, into: &hasher)
            } else {
                hasher.combine(decimal)
            }
        case .string(var string): string.withUTF8 { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
        case .data(let data): data.withUnsafeBytes { hasher.combine(bytes: $0) }
        case .date(let date): Self.hash(real: date.timeIntervalSinceReferenceDate, into: &hasher)
        case .objectId(let id): hasher.combine(id)
        case .uuid(let uuid): hasher.combine(uuid)
        case .link(let row): hasher.combine(row)
        }
    }

    private var rank: Int {
        switch self {
        case .null: 0
        case .bool: 1
        case .int, .float, .double, .decimal: 2
        case .string: 3
        case .data: 4
        case .date: 5
        case .objectId: 6
        case .uuid: 7
        case .link: 8
        }
    }

    private func compareNumbers(_ other: Value) -> Int {
        switch (self, other) {
        case (.float(let left), _): Value.double(Double(left)).compareNumbers(other)
        case (.double(let left), .double(let right)): Self.order(real: left, right)
        case (.int(let left), .double(let right)): Self.order(integer: left, real: right)
        case (.decimal(let left), .decimal(let right)): left.compare(right)
        case (.decimal(let left), .int(let right)): left.compare(DecimalValue(right))
        case (.decimal(let left), .double(let right)): left.compare(right)
        case (.null, _): 0
        default: -other.compareNumbers(self)
        }
    }

    private static func order<T: Comparable>(_ left: T, _ right: T) -> Int {
        left < right ? -1 : left == right ? 0 : 1
    }

    private static func order(utf8 left: consuming String, _ right: consuming String) -> Int {
        left.withUTF8 { left in right.withUTF8 { UnsafeRawBufferPointer(left).compare(UnsafeRawBufferPointer($0)) } }
    }

    private static func order(real left: Double, _ right: Double) -> Int {
        left.isNaN || right.isNaN ? order(left.isNaN ? 0 : 1, right.isNaN ? 0 : 1) : order(left, right)
    }

    /// Converting either side to the other's type could round, and make different numbers equal.
    private static func order(integer: Int64, real: Double) -> Int {
        guard let whole = Int64(exactly: real.rounded(.down)) else { return real > 0 ? -1 : 1 }
        return integer == whole ? order(Double(whole), real) : order(integer, whole)
    }

    private static func hash(real: Double, into hasher: inout Hasher) {
        if let int = Int64(exactly: real) {
            hasher.combine(int)
        } else {
            hasher.combine(real.isNaN ? 0 : real.bitPattern)
        }
    }
}
