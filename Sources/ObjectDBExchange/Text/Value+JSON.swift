import Foundation
import ObjectDBCore

/// How to read the numbers and dates in text that could mean two things.
package struct Spelling {
    package var decimalMark: NumberText.DecimalMark?
    package var dateOrder: DateText.Order?
    /// Semicolons between cells are a sign of a country where points group thousands.
    var doubtsPoint: Bool = false

    package init() {}
}

extension JSON {
    /// The member that stands for a date that ISO 8601 cannot hold.
    fileprivate static let intervalName: String = "secondsSince2001"

    /// A value that is not a link, in the form that `Value(_:as:spelling:)` reads back given its type.
    /// - Parameter isExact: Whether a date must keep even what is finer than a nanosecond.
    package init(_ value: Value, isExact: Bool) {
        switch value {
        case .null, .link: self = .null
        case .bool(let bool): self = .bool(bool)
        case .int(let int): self = .number(String(int))
        case .float(let float):
            self = float.isFinite ? .number("\(float)") : JSON(.double(Double(float)), isExact: true)
        case .double(let double):
            self = double.isFinite ? .number("\(double)") : .string(double.isNaN ? "nan" : "\(double)")
        case .string(let string): self = .string(string)
        case .data(let data): self = .string(data.base64EncodedString())
        case .decimal, .objectId, .uuid: self = .string(value.description)
        case .date(let date):
            if let (text, isFaithful) = DateText.text(of: date), isFaithful || !isExact {
                self = .string(text)
            } else {
                self = .object([(Self.intervalName, JSON(.double(date.timeIntervalSinceReferenceDate), isExact: true))])
            }
        }
    }
}

extension Value {
    /// Reads a value of a type other than a link or `any`. It throws, with the reason, rather than guess.
    init(_ json: JSON, as type: ValueType, spelling: Spelling = Spelling()) throws {
        if case .null = json {
            self = .null
        } else if type == .date, let interval = json[JSON.intervalName]?.scalarText.flatMap(Double.init) {
            self = .date(Date(timeIntervalSinceReferenceDate: interval))
        } else if let value = try Self.scalar(json, as: type, spelling: spelling) {
            self = value
        } else {
            let hint =
                switch type {
                case .date: ". Write it as 2024-12-31 or 2024-12-31T23:59:00Z"
                case .data: " in Base64"
                default: ""
                }
            throw DatabaseError(
                .invalidValue, "\(json.plainText.quotedExcerpt) is not a valid \(type)\(hint)")
        }
    }

    /// Reads a value that stands for more than its type says, in the one form that a model can read back.
    init(_ json: JSON, in format: ColumnType.Format, spelling: Spelling) throws {
        let value =
            switch format {
            case .json: Self.encoded(json)
            case .unsigned: Self.unsigned(try Self.scalar(json, as: .decimal, spelling: spelling))
            }
        guard let value else {
            throw DatabaseError(.invalidValue, "\(json.plainText.quotedExcerpt) is not valid as \(format.rawValue)")
        }
        self = value
    }

    /// A string holds the JSON as text, which is how a query prints it.
    private static func encoded(_ json: JSON) -> Value? {
        guard let text = (try? JSONReader.value(in: json.plainText))?.withSortedKeys.text,
            (try? JSONSerialization.jsonObject(with: Data(text.utf8), options: .fragmentsAllowed)) != nil
        else { return nil }
        return .string(text)
    }

    private static func unsigned(_ number: Value?) -> Value? {
        guard case .decimal(let decimal)? = number else { return nil }
        let integer = UInt64(decimal.description) ?? decimal.exactInteger.flatMap(UInt64.init(exactly:))
        return integer.flatMap { DecimalValue(exactly: $0) }.map(Value.decimal)
    }

    private static func scalar(_ json: JSON, as type: ValueType, spelling: Spelling) throws -> Value? {
        guard let whole = json.scalarText else { return nil }
        if type == .string { return .string(whole) }
        let text = whole.trimmed
        switch type {
        case .bool:
            let word = text.lowercased()
            return ["true", "t", "yes", "y", "1"].contains(word)
                ? .bool(true) : ["false", "f", "no", "n", "0"].contains(word) ? .bool(false) : nil
        case .int, .float, .double, .decimal:
            if case .number = json { return number(text, as: type) }
            // An integer has no use for three decimals, so `1.000` may well be a thousand.
            let doubtsPoint = spelling.doubtsPoint || type == .int
            return try NumberText.plain(text, mark: spelling.decimalMark, doubtsPoint: doubtsPoint)
                .flatMap { number($0, as: type) }
        case .data: return Data(base64Encoded: text).map(Value.data)
        case .date: return try DateText.date(from: text, order: spelling.dateOrder).map(Value.date)
        case .objectId: return ObjectIdValue(hex: text).map(Value.objectId)
        case .uuid: return UUID(uuidString: text).map(Value.uuid)
        case .string, .link, .any: return nil
        }
    }

    /// A number too large for its type is refused, and does not become infinity.
    private static func number(_ plain: String, as type: ValueType) -> Value? {
        var isWord: Bool { plain.last?.isLetter == true }
        return switch type {
        case .int: NumberText.integer(plain).map(Value.int)
        case .float: Float(plain).flatMap { $0.isFinite || isWord ? .float($0) : nil }
        case .double: Double(plain).flatMap { $0.isFinite || isWord ? .double($0) : nil }
        default: DecimalValue(plain).flatMap { $0.isFinite || isWord ? .decimal($0) : nil }
        }
    }
}
