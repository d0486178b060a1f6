import Foundation
import ObjectDBCore
import Testing

struct ConversionTests {
    private static let uuid = UUID()
    private static let lossless: [[Value]] = [
        [.int(42), .double(42)], [.int(1 << 24), .float(16_777_216)], [.int(.max), .decimal(DecimalValue(Int64.max))],
        [.int(-7), .string("-7")], [.bool(true), .int(1)], [.bool(false), .string("false")],
        [.float(0.5), .double(0.5)], [.double(0.1), .string("0.1")], [.string("é"), .data(Data([0xc3, 0xa9]))],
        [.uuid(uuid), .string(uuid.uuidString)], [.double(0.1), .decimal(DecimalValue(0.1))],
    ]
    private static let lossy: [(Value, ValueType)] = [
        (.int(1 << 53 + 1), .double), (.int(.max), .double), (.int(2), .bool), (.double(1.5), .int),
        (.double(0.1), .float), (.double(.nan), .int), (.string("007"), .int), (.string("seven"), .int),
        (.data(Data([0xff])), .string), (.date(Date()), .string), (.int(5), .date), (.string("x"), .uuid),
    ]

    @Test(arguments: lossless)
    func losslessConversionsGoBothWays(pair: [Value]) throws {
        let types = pair.map { ColumnType($0.type ?? .any) }
        let file = try MigratingFile()
        try file.fill(.items(0, ["x": types[0]]), ["Item": [[pair[0]]]])
        #expect(try file.open(.items(1, ["x": types[1]])).values("x")[0].isIdentical(to: pair[1]))
        #expect(try file.open(.items(2, ["x": ColumnType(.any, isOptional: true)])).values("x") == [pair[1]])
        #expect(try file.open(.items(3, ["x": types[0]])).values("x")[0].isIdentical(to: pair[0]))
    }

    @Test(arguments: lossy)
    func lossyConversionsAreRefusedUnlessDiscarded(value: Value, type: ValueType) throws {
        let file = try MigratingFile()
        try file.fill(.items(0, ["x": ColumnType(value.type ?? .any)]), ["Item": [[value]]])
        let model = Model.items(1, ["x": ColumnType(type)])
        #expect(file.failure(opening: model).contains("cannot hold \(value)"))
        #expect(try file.open(model) { $0.discardProperty("x", of: "Item") }.values("x") == [ColumnType(type).zero])
    }

    @Test func aValueBecomesACollectionAndBack() throws {
        let file = try MigratingFile()
        let optional = ColumnType(.int, isOptional: true)
        try file.fill(.items(0, ["x": optional]), ["Item": [[.int(1)], [.null]]])
        #expect(try file.open(.items(1, ["x": ColumnType(.string, shape: .list)])).values("x") == [.string("1")])
        #expect(try file.open(.items(2, ["x": ColumnType(.int, shape: .set)])).values("x") == [.int(1)])
        #expect(try file.open(.items(3, ["x": optional])).values("x") == [.int(1), .null])
    }

    @Test func aListWithRepeatsDoesNotBecomeASetOrAValue() throws {
        let file = try MigratingFile()
        let session = try file.fill(.items(0, ["x": ColumnType(.int, shape: .list)]), ["Item": [[.null]]])
        try session.write { for _ in 0..<2 { try session.column("x").collection(at: 0).append(.int(3)) } }
        #expect(file.failure(opening: .items(1, ["x": ColumnType(.int, shape: .set)])).contains("[3, 3]"))
        #expect(file.failure(opening: .items(1, ["x": ColumnType(.int)])).contains("[3, 3]"))
    }

    @Test func aMapKeepsItsKeysAndGivesNilsAValue() throws {
        let file = try MigratingFile()
        let session = try file.fill(
            .items(0, ["x": ColumnType(.int, isOptional: true, shape: .map)]), ["Item": [[.null]]])
        try session.write {
            try session.column("x").collection(at: 0).setValue(.null, forKey: "a")
            try session.column("x").collection(at: 0).setValue(.int(2), forKey: "b")
        }
        #expect(try file.open(.items(1, ["x": ColumnType(.int, shape: .map)])).values("x") == [.int(0), .int(2)])
        let last = try file.open(.items(2, ["x": ColumnType(.string, shape: .map)]))
        #expect(try last.column("x").collection(at: 0).value(forKey: "b") == .string("2"))
    }

    @Test func nestedCollectionsGoWithTheirColumn() throws {
        let file = try MigratingFile()
        let session = try file.fill(.items(0, ["x": ColumnType(.int, shape: .list)]), ["Item": [[.null]]])
        try session.write { for int in 1...2 { try session.column("x").collection(at: 0).append(.int(Int64(int))) } }
        let nested = try file.open(.items(1, ["x": ColumnType(.any, isOptional: true)]))
        #expect(nested.table(TableSchema.nestedList.id)?.count == 1)
        let flat = try file.open(.items(2, ["x": ColumnType(.int, shape: .list)]))
        #expect(try flat.values("x") == [.int(1), .int(2)])
        #expect(flat.table(TableSchema.nestedList.id)?.count == 0)
    }
}
