import Foundation
import ObjectDBCore

extension Dump {
    /// Builds a new file from a dump, in one pass. The file appears only once it is whole and has been checked.
    /// - Parameter key: What to encrypt the file with.
    /// - Returns: The number of objects.
    package static func restore(_ input: TextInput, to path: String, key: EncryptionKey? = nil) throws -> Int {
        let draft = try DraftFile(for: path)
        guard try input.firstVisibleByte() ?? UInt8(ascii: "{") == UInt8(ascii: "{") else {
            throw DatabaseError.notADump
        }
        var restorer: Restorer?
        try JSONReader(input: input).forEachRecord { record, line in
            if let restorer { return try restorer.read(record, line: line) }
            restorer = try Restorer(header: record, line: line, draft: draft, key: key)
        }
        guard let count = try restorer.take()?.finish() else {
            throw input.fault("the dump is cut short, since it lacks the last line, which counts its objects")
        }
        try draft.publish()
        return count
    }
}

private final class Restorer {
    private let header: Dump.Header
    private let session: Session
    private let classes: [String: StoredClass]
    private var count: Int = 0
    private var hasEnded: Bool = false

    init(header json: JSON, line: Int, draft: DraftFile, key: EncryptionKey?) throws {
        guard let format = json["objectdb"]?.scalarText else { throw DatabaseError.notADump }
        guard Dump.Header.formats.map(String.init).contains(format) else {
            throw DatabaseError.input(
                line: line, "the dump is in format \(format.quotedExcerpt). Use a newer version of ObjectDB")
        }
        guard let header = try? JSONDecoder().decode(Dump.Header.self, from: Data(json.text.utf8)),
            header.nextRows.values.allSatisfy({ $0 < RowID.missingKey })
        else { throw DatabaseError.input(line: line, "the header of the dump is not valid") }
        self.header = header
        session = try Session(restoringTo: draft, uuid: header.uuid, ancestors: header.ancestors, key: key)
        if let model = header.model { try session.open(model, tableIDs: header.tableIDs ?? [:]) }
        classes = Dictionary(session.tables.flatMap(\.classes).map { ($0.name, $0) }) { first, _ in first }
        try session.beginWrite()
        session.allowForwardLinks()
    }

    func read(_ record: JSON, line: Int) throws {
        guard !hasEnded else { throw DatabaseError.input(line: line, "the dump goes on after its last line") }
        if let total = record["objects"]?.scalarText {
            guard total == String(count) else {
                throw DatabaseError.input(line: line, "the dump should have \(total) objects, but has \(count)")
            }
            hasEnded = true
            return
        }
        guard let own = storedClass(in: record), let row = record["row"]?.rowKey,
            case .object(let members)? = record["values"], members.count == own.columns.count
        else {
            throw DatabaseError.input(line: line, "an object needs a known class, a row and a value for each property")
        }
        guard row >= own.table.nextRowKey else {
            throw DatabaseError.input(line: line, "the rows of '\(own.table.name)' are not in ascending order")
        }
        try insert(members, as: row, of: own, line: line)
        try session.commitPartOfDraft()
        count += 1
    }

    /// Nil if the last line has not come.
    func finish() throws -> Int? {
        guard hasEnded else { return nil }
        for table in session.tables { table.skipRowKeys(to: header.nextRows[table.name] ?? 0) }
        try session.commit()
        let faults = Checker.faultsInData(of: session)
        guard faults.isEmpty else { throw DatabaseError(.invalidValue, "The dump is not consistent:", list: faults) }
        return count
    }

    private func insert(_ members: [JSON.Member], as row: RowKey, of own: StoredClass, line: Int) throws {
        let table = own.table
        var field: String?
        func json(for column: Column) throws -> JSON {
            field = column.name
            if let json = JSON.object(members)[column.name] { return json }
            throw DatabaseError(.invalidValue, "it is missing")
        }
        do {
            let values = try table.columns.map {
                if $0 === table.classColumn { return own.mark }
                return $0.type.isCollection || !own.has($0) ? .null : try value(json(for: $0), of: $0)
            }
            field = nil
            table.skipRowKeys(to: row)
            _ = try table.insert(values)
            for column in own.columns where column.type.isCollection {
                try column.store(json(for: column), at: row) { try value($0, of: column) }
            }
        } catch let error as DatabaseError {
            throw DatabaseError.input(line: line, field: field, error.message)
        }
    }

    private func value(_ json: JSON, of column: Column) throws -> Value {
        if case .null = json { return .null }
        guard column.type.canHoldLinks else { return try Value(json, as: column.type.value) }
        if let target = column.target ?? storedClass(in: json)?.table,
            let row = (column.target == nil ? json["link"] : json)?.rowKey
        {
            return .link(RowID(table: target.id, key: row))
        }
        guard column.target == nil, case .object(let members) = json, members.count == 1,
            let type = ValueType(rawValue: members[0].name)
        else { throw column.refusal(of: json.text.quotedExcerpt) }
        return try Value(members[0].value, as: type)
    }

    private func storedClass(in json: JSON) -> StoredClass? { json["class"]?.scalarText.flatMap { classes[$0] } }
}

extension DatabaseError {
    fileprivate static let notADump: DatabaseError = DatabaseError(
        .invalidValue, "The data is not a dump made by `objectdb export`. To load it into a class, pass --class.")
}
