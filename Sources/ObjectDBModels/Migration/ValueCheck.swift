import Glibc
import ObjectDBCore

/// Makes sure that an attribute's type can read every stored value, since a getter could only trap.
///
/// No reflection shows all that decides how a type decodes, such as its keys, raw values and own decoder. So the file
/// records which build of a program has read the values, and any other build reads them once more.
struct ValueCheck {
    /// Enums have few values, and remembering this many spares decoding nearly all of their rows.
    private static let memory: Int = 1024

    private let attribute: Property
    private let column: Column?

    init(of attribute: Property, in session: Session) {
        self.attribute = attribute
        column = session.table(storedAs: attribute.owner.root.name)?.column(storedAs: attribute.columnName)
    }

    /// Reads the values, unless that has been done.
    /// - Returns: Whether the type reads some as others.
    /// - Throws: An error that names a value which it cannot read.
    func findOutdatedValues() throws -> Bool {
        guard let column, let codec = attribute.codec, codec.isFallible, codec.isAvailable() else { return false }
        if let reader = attribute.reader, let history = column.schema.history, history.reader == reader {
            return history.hasOutdatedValues == true
        }
        let store = column.table.catalog.store
        var seen: Set<Value> = [.null]
        var isOutdated = false
        try store.catchingDamage {
            for row in column.table.rows {
                let stored = column.value(at: row)
                try store.checkForDamage()
                guard !seen.contains(stored) else { continue }
                if seen.count < Self.memory, codec.kind != .encoded || codec.columnType.format == .json,
                    String(stored: stored)?.utf8.count ?? 0 < 256
                {
                    seen.insert(stored)
                }
                let value = try attribute.read(stored)
                // Only these are compared by their stored forms.
                let isCompared = codec.kind == .rawValue || !isOutdated && unwrap(value).map(isBareCase) != false
                if isCompared, (try? codec.encode(any: value)) != stored { isOutdated = true }
            }
        }
        return isOutdated
    }
}

extension Property {
    /// Names this build of the program by the files of its code. Nil if they cannot be told.
    private static let build: String? = {
        guard let file = FileHandle(forReadingAtPath: "/proc/self/maps") else { return nil }
        let lines = String(decoding: file.readDataToEndOfFile(), as: UTF8.self).split(separator: "\n")
        let paths = Set(lines.filter { $0.contains(" r-xp ") }.map { String($0.drop { $0 != "/" }) }).subtracting([""])
        return paths.sorted().map { path in
            var status = stat()
            _ = stat(path, &status)
            return "\(status.st_size) \(status.st_ctim.tv_sec) \(status.st_ctim.tv_nsec)"
        }
        .joined(separator: " ")
    }()

    /// Changes whenever the way that the attribute decodes may have. Nil if nothing can vouch for its values.
    var reader: String? {
        guard let codec, codec.isFallible, codec.isAvailable(), let build = codec.isStandard ? "" : Self.build else {
            return nil
        }
        // The name of a private or local type has an address in it, which is the same at each launch only as an offset.
        let origin = Int(bitPattern: ObjectIdentifier(Property.self))
        let parts = codec.typeName.split(separator: "$").enumerated().map { place, part in
            let digits = part.prefix(while: \.isHexDigit)
            guard place > 0, let address = Int(digits, radix: 16) else { return String(part) }
            return "\(address &- origin)" + part.dropFirst(digits.count)
        }
        return (parts + [build, hashModifier ?? ""]).joined(separator: "\n").fingerprint
    }

    /// The history of a column that has no values yet.
    var history: ColumnSchema.History { ColumnSchema.History(formerName: originalName, reader: reader) }
}

extension ModelStore {
    /// Has other programs check again the columns that they have vouched for and that this one is about to write.
    func withdrawStaleReaders(of scope: Scope, in session: Session) throws(DatabaseError) {
        let written = (scope.classes + subclasses.filter(scope.contains)).flatMap(\.attributes) + scope.properties
        let stale: [SchemaID] = written.compactMap { attribute in
            guard attribute.codec?.isFallible == true, let column = session.schema.column(of: attribute),
                let reader = column.history?.reader
            else { return nil }
            return reader == model[attribute]?.history?.reader
                ? nil : column.id
        }
        if !stale.isEmpty { try session.catalog.withdrawReaders { stale.contains($0.id) } }
    }
}

extension StoredSchema {
    func column(of property: Property) -> ColumnSchema? {
        self[table: property.owner.root.name]?[column: property.columnName]
    }

    mutating func editColumn(of property: Property, _ edit: (inout ColumnSchema) -> Void) {
        guard let table = tables.firstIndex(where: { $0.name == property.owner.root.name }),
            let column = tables[table].columns.firstIndex(where: { $0.name == property.columnName })
        else { return }
        edit(&tables[table].columns[column])
    }
}

extension String {
    /// 64 bits of FNV-1a, which unlike `hashValue` are the same in every process.
    fileprivate var fingerprint: String {
        String(utf8.reduce(0xcbf2_9ce4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 }, radix: 16)
    }
}
