import Foundation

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
    init(_ value: Value, isExact: Bool) {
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
        } else if type == .date, let interval: Double = json[JSON.intervalName]?.scalarText.flatMap(Double.init) {
            self = .date(Date(timeIntervalSinceReferenceDate: interval))
        } else if let value: Value = try Self.scalar(json, as: type, spelling: spelling) {
            self = value
        } else {
            let hint: String =
                switch type {
                case .date: ". Write it as 2024-12-31 or 2024-12-31T23:59:00Z"
                case .data: " in Base64"
                default: ""
                }
            throw DatabaseError(
                .invalidValue, "\((json.scalarText ?? json.text).quotedExcerpt) is not a valid \(type)\(hint)")
        }
    }

    private static func scalar(_ json: JSON, as type: ValueType, spelling: Spelling) throws -> Value? {
        guard let whole: String = json.scalarText else { return nil }
        if type == .string { return .string(whole) }
        let text: String = whole.trimmed
        switch type {
        case .bool:
            let word: String = text.lowercased()
            return ["true", "t", "yes", "y", "1"].contains(word)
                ? .bool(true) : ["false", "f", "no", "n", "0"].contains(word) ? .bool(false) : nil
        case .int, .float, .double, .decimal:
            if case .number = json { return number(text, as: type) }
            return try NumberText.plain(text, mark: spelling.decimalMark, doubtsPoint: spelling.doubtsPoint)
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

extension String {
    /// The text without the white space around it.
    var trimmed: String {
        let isPadded: Bool = [unicodeScalars.first, unicodeScalars.last].contains {
            $0?.properties.isWhitespace == true
        }
        return isPadded ? trimmingCharacters(in: .whitespacesAndNewlines) : self
    }
}

extension Column {
    /// The row's value or collection, with `element` for each value.
    func json(at row: RowKey, element: (Value) -> JSON) -> JSON {
        let elements: [JSON] = values(at: row).map(element)
        switch type.shape {
        case .single: return elements[0]
        case .list, .set: return .array(elements)
        case .map:
            let keys: [String] = collection(at: row).keys.map { JSON($0, isExact: true).scalarText ?? "" }
            return .object(Array(zip(keys, elements)))
        }
    }

    /// Replaces the row's value or collection, with `element` for each value.
    func store(_ json: JSON, at row: RowKey, element: (JSON) throws -> Value) throws {
        switch (type.shape, json) {
        case (.single, _): try set(element(json), at: row)
        case (_, .null): try replaceElements(at: row, with: [], keys: [])
        case (.list, .array(let elements)), (.set, .array(let elements)):
            try replaceElements(at: row, with: elements.map(element), keys: [])
        case (.map, .object(let members)):
            try replaceElements(
                at: row, with: members.map { try element($0.value) }, keys: members.map { .string($0.name) })
        default: throw refusal(of: "\(json.text.quotedExcerpt); give a JSON \(type.shape == .map ? "object" : "array")")
        }
    }
}

extension Table {
    /// The member by which a link names an object that has no primary key.
    static let rowName: String = "$row"

    /// An object's values as people read them, one for each column, in the form that importing into a class takes.
    ///
    /// A link is its target's primary key, and embedded objects are nested as deep as the JSON reader goes.
    package func fields(of row: RowKey, depth: Int = 1) -> [JSON] {
        columns.map { column in
            column.json(at: row) { value in
                guard let link: RowID = value.target, let target: Table = session.table(link.table) else {
                    return JSON(value, isExact: false)
                }
                if target.isEmbedded, depth < JSONReader.depthLimit / 2 {
                    let fields: [JSON] = target.fields(of: link.key, depth: depth + 1)
                    return target.isNestedCollection
                        ? fields[0] : .object(Array(zip(target.columns.map(\.name), fields)))
                }
                let key: Value = column.target?.primaryKey?.value(at: link.key) ?? .null
                guard key.isNull else { return JSON(key, isExact: true) }
                return .object([("$class", .string(target.name)), (Self.rowName, .number(String(link.key)))])
            }
        }
    }
}
