import Foundation
import ObjectDBCore

/// What one object has for an attribute.
package enum StoreField {
    case value(Value)
    /// The parts of a struct or an enum, by their names.
    case parts([(name: String, field: StoreField)])

    /// Whether all its columns are null, as they are for a nil struct.
    package var isNull: Bool {
        switch self {
        case .value(let value): value.isNull
        case .parts(let parts): parts.allSatisfy(\.field.isNull)
        }
    }

    /// Its value, if it has only one column.
    package var onlyValue: Value? {
        switch self {
        case .value(let value): value
        case .parts(let parts): parts.count == 1 ? parts[0].field.onlyValue : nil
        }
    }

    /// The case that it is, if it is an enum without raw values. That case's column has its name, and the rest are null.
    package var caseName: String? {
        guard case .parts(let parts) = self, case let filled = parts.filter({ !$0.field.isNull }), filled.count == 1,
            case .value(.string(filled[0].name)) = filled[0].field
        else { return nil }
        return filled[0].name
    }
}

/// Reads attributes from the cells of a row.
struct FieldReader {
    /// Where the values that are too large for their rows are.
    private let externalDirectory: String

    init(forStoreAt path: String) {
        // The directory stays where it is when a store is converted, and the original gets a longer name.
        let url = URL(filePath: Conversion.pathBeforeConversion(of: path))
        let name = url.deletingPathExtension().lastPathComponent
        externalDirectory = url.deletingLastPathComponent().appending(path: ".\(name)_SUPPORT/_EXTERNAL_DATA").path
    }

    /// Takes one cell for each of the attribute's leaves.
    func field(of attribute: StoreAttribute, from cells: inout ArraySlice<SQLValue>) throws -> StoreField {
        guard attribute.kind != .composite else {
            return .parts(try attribute.elements.map { ($0.name, try field(of: $0, from: &cells)) })
        }
        var cell = cells.removeFirst()
        if attribute.isExternal, let tagged = cell.blob { cell = .blob(try contents(of: tagged)) }
        guard let value = Value(cell, as: attribute.kind) else { throw Misfit("it holds no valid \(attribute.kind)") }
        return .value(value)
    }

    private func contents(of tagged: [UInt8]) throws -> [UInt8] {
        if tagged.first == 1 { return Array(tagged.dropFirst()) }
        let name = String(decoding: tagged.dropFirst().dropLast(tagged.last == 0 ? 1 : 0), as: UTF8.self)
        // Any other name could lead out of the directory.
        guard tagged.first == 2, name.utf8.count == 36, UUID(uuidString: name) != nil else {
            throw Misfit("it is in external storage, but has neither data nor the name of a file")
        }
        let path = externalDirectory + "/" + name
        guard let file = try ForeignFile(at: path) else {
            throw Misfit("its file '\(path)' is missing. Copy that hidden directory along with the store")
        }
        guard case let size = try file.size, size <= Value.sizeLimit else {
            throw Misfit("its file '\(path)' is larger than \(Value.sizeLimit >> 20) MiB")
        }
        return try file.read(at: 0, count: size)
    }
}

extension Value {
    /// Nil unless there are 16.
    init?(uuidBytes bytes: [UInt8]) {
        guard bytes.count == 16 else { return nil }
        self = .uuid(UUID(uuid: bytes.span.bytes.unsafeLoadUnaligned(as: uuid_t.self)))
    }

    /// SQLite keeps a whole number as an integer, even in a column for dates or decimals.
    fileprivate init?(_ cell: SQLValue, as kind: StoreAttribute.Kind) {
        let value: Value? =
            switch (kind.valueType, cell) {
            case (_, .null): .null
            case (.bool, .integer(let integer)): Value.int(integer).converted(to: .bool)
            case (.int, .integer(let integer)): .int(integer)
            case (.float, .real(let real)): Float(unrounded: real).map(Value.float)
            case (.double, .real(let real)): .double(real)
            case (.decimal, .integer(let integer)): .decimal(DecimalValue(integer))
            case (.decimal, .real(let real)): .decimal(DecimalValue(real))
            case (.date, .integer(let integer)): .date(Date(timeIntervalSinceReferenceDate: Double(integer)))
            case (.date, .real(let real)): .date(Date(timeIntervalSinceReferenceDate: real))
            case (.string, _): cell.string.map(Value.string)
            case (.data, .blob(let bytes)): .data(Data(bytes))
            case (.uuid, .blob(let bytes)): Value(uuidBytes: bytes)
            default: nil
            }
        guard let value else { return nil }
        self = value
    }
}

extension Float {
    /// Nil unless the number is a widened `Float`, or is written with the digits of one.
    fileprivate init?(unrounded double: Double) {
        self.init(double)
        guard Double(self) == double || Double(description) == double else { return nil }
    }
}
