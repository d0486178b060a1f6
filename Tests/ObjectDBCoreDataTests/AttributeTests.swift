import SwiftData
import TestSupport
import Testing

/// Each kind of attribute comes over, be it by the model that the store records or by the program's classes alone.
@Suite(.needsSQLite) struct AttributeTests {
    @Model final class Sample {
        var flag: Bool?
        var small: Int16?
        var large: Int?
        var natural: UInt64?
        var single: Float?
        var double: Double?
        var width: CGFloat?
        var amount: Decimal?
        var text: String?
        var date: Date?
        var bytes: Data?
        var uuid: UUID?
        var url: URL?
        @Transient var note: String = "none"
        init() {}
    }

    static func samples(_ rows: String..., recordsModel: Bool = false) throws -> MadeStore {
        let codes = [
            "flag": 800, "small": 100, "large": 300, "natural": 300, "single": 600, "double": 500, "width": 500,
            "amount": 400, "text": 700, "date": 900, "bytes": 1000, "uuid": 1100, "url": 1200,
        ]
        let columns = """
            ZFLAG INTEGER, ZSMALL INTEGER, ZLARGE INTEGER, ZNATURAL INTEGER, ZSINGLE FLOAT, ZDOUBLE FLOAT, ZWIDTH FLOAT,
            ZAMOUNT DECIMAL, ZTEXT VARCHAR, ZDATE TIMESTAMP, ZBYTES BLOB, ZUUID BLOB, ZURL VARCHAR
            """
        return try MadeStore(
            entities: ["Sample"], tables: ["ZSAMPLE": columns], rows: rows.map { "ZSAMPLE " + $0 },
            model: recordsModel ? [.entity("Sample", codes.map { .attribute($0, $1, isOptional: true) })] : nil)
    }

    @Test(arguments: [false, true]) func everyPlainTypeKeepsItsValue(recordsModel: Bool) throws {
        let store = try Self.samples(
            """
            VALUES (4, 1, 1, 1, -32768, -9223372036854775808, 9223372036854775807, 0.9994819760322571, 0.1, 2.5, 10.11,
            'a' || char(0) || 'é%@', 756935420.214238, X'0102', X'F63C9E70C53B012F65F258D385A7BC34', 'https://example.com/a?b')
            """,
            "(Z_PK, Z_ENT, ZFLAG, ZSINGLE, ZAMOUNT, ZDATE, ZTEXT, ZBYTES) VALUES (2, 1, 0, 3, 5, -60, '', X'')",
            "(Z_PK, Z_ENT) VALUES (8, 1)", recordsModel: recordsModel)
        let all = try store.open(Sample.self).all(Sample.self)
        let (whole, full, empty) = (all[0], all[1], all[2])
        #expect(full.flag == true && full.small == .min && full.large == .min && full.natural == UInt64(Int64.max))
        #expect(
            full.single == 0.999482 && full.double == 0.1 && full.width == 2.5
                && full.amount == Decimal(string: "10.11"))
        #expect(full.text == "a\0é%@" && full.date?.timeIntervalSinceReferenceDate == 756935420.214238)
        #expect(full.bytes == Data([1, 2]) && full.uuid?.uuidString == "F63C9E70-C53B-012F-65F2-58D385A7BC34")
        #expect(full.url == URL(string: "https://example.com/a?b") && full.note == "none")
        #expect(
            whole.flag == false && whole.single == 3 && whole.amount == 5 && whole.text == "" && whole.bytes == Data())
        #expect(whole.date?.timeIntervalSinceReferenceDate == -60)
        #expect(empty.flag == nil && empty.text == nil && empty.bytes == nil && empty.date == nil && empty.width == nil)
    }

    @Test(arguments: [
        ("flag", "2"), ("single", "0.1234567890123"), ("small", "40000"), ("large", "'many'"), ("large", "1.5"),
        ("natural", "-1"), ("uuid", "X'01'"),
        ("text", "CAST(X'ff' AS TEXT)"), ("date", "'today'"), ("bytes", "3"),
    ])
    func aValueThatItsTypeCannotHoldIsNamed(property: String, value: String) throws {
        let store = try Self.samples("(Z_PK, Z_ENT, Z\(property.uppercased())) VALUES (31, 1, \(value))")
        try store.expectRefusal("'Sample.\(property)'", "Z_PK 31") { try store.open(Sample.self) }
    }

    @Test(arguments: [false, true]) func structsEnumsArraysAndExternalDataAreWhole(recordsModel: Bool) throws {
        let context = try Shop.store(recordsModel: recordsModel).open(Shop.Order.self)
        let (orders, ids) = (try context.all(Shop.Order.self), Shop.ids)
        let place = Shop.Place(floor: -3, since: Date(timeIntervalSinceReferenceDate: 60))
        #expect(
            orders.map(\.buyer) == [
                Shop.Party(id: ids[0], city: "Oslo", place: place, labels: [.large, .small]), nil,
                Shop.Party(id: ids[1], labels: []),
            ])
        #expect(orders.map(\.id) == [ids[1], ids[0], ids[2]] && orders.map(\.seller.id) == [ids[2], ids[1], ids[0]])
        #expect(orders.map(\.size) == [.large, .small, .small] && orders.map(\.rank) == [.high, nil, .low])
        #expect(orders.map(\.state) == [.shut, .open, .open] && orders.map(\.extras.rawValue) == [5, 0, 0])
        #expect(orders.map(\.tags) == [["é🙂", "a\"b", "é🙂"], [], []] && orders.map(\.parts) == [ids, [], []])
        #expect(orders.map(\.scan) == [Shop.scan, Data([2, 3]), nil])
        let (size, state) = (Shop.Size.small, Shop.State.open)
        #expect(
            try context.fetchCount(
                FetchDescriptor<Shop.Order>(predicate: #Predicate { $0.size == size && $0.state == state })) == 2)
    }

    @Test(arguments: [
        ("ZSIZE = 'huge'", "huge"), ("ZOPEN = 'open'", "not one case"), ("ZID = NULL", "in 'id'"),
        ("ZFLOOR = 300", "in 'floor'"), ("ZTAGS = X'00'", "neither JSON"),
        ("ZTAGS = CAST('[1]' AS BLOB)", "Array<String>"),
        ("ZSCAN = X'03'", "external storage"),
        ("ZSCAN = CAST(char(2) || '../../default.store' AS BLOB)", "name of a file"),
        ("ZSCAN = CAST(char(2) || '\(Shop.ids[0])' AS BLOB)", "\(Shop.ids[0])' is missing"),
    ])
    func aPartThatCannotBeReadIsNamed(change: String, words: String) throws {
        let store = try Shop.store(recordsModel: true)
        try store.run(["UPDATE ZORDER SET \(change) WHERE Z_PK = 7"])
        try store.expectRefusal(words, "Z_PK 7") { try store.open(Shop.Order.self) }
    }

    final class Reverser: ValueTransformer {
        override func transformedValue(_ value: Any?) -> Any? { (value as? String).map { Data($0.utf8.reversed()) } }
        override func reverseTransformedValue(_ value: Any?) -> Any? {
            (value as? Data).map { String(decoding: $0.reversed(), as: UTF8.self) }
        }
    }

    @Model final class Archive {
        @Attribute(.transformable(by: "Reverser")) var own: String?
        @Attribute(.transformable(by: "NSSecureUnarchiveFromData")) var dates: [String: Date]?
        var links: Set<URL>?
        var ids: [Int: [UUID]]?
        var raw: Data?
        init() {}
    }

    @Test func archivesOfFoundationsObjectsAndWhatTransformersWroteAreRead() throws {
        let (date, url, id) = (Date(timeIntervalSinceReferenceDate: 1.5), URL(filePath: "/a b"), Shop.ids[0])
        ValueTransformer.setValueTransformer(Reverser(), forName: NSValueTransformerName("Reverser"))
        let custom = try archive(Recorded(["text": "cover"]))
        let values = [
            Data("cba".utf8), try archive(["when": date]),
            try archive(NSSet(array: [NSURL(string: url.absoluteString) as Any])),
            try archive(NSDictionary(object: [NSUUID(uuidString: id.uuidString)], forKey: NSNumber(value: 4))), custom,
        ]
        let store = try MadeStore(
            entities: ["Archive"], tables: ["ZARCHIVE": "ZOWN BLOB, ZDATES BLOB, ZLINKS BLOB, ZIDS BLOB, ZRAW BLOB"],
            rows: ["ZARCHIVE VALUES (1, 1, 1, \(values.map(\.sql).joined(separator: ", ")))"])
        try store.run(["UPDATE ZARCHIVE SET ZLINKS = ZRAW"])
        try store.expectRefusal("'Archive.links'", "Recorded") { try store.open(Archive.self) }
        try store.run(["UPDATE ZARCHIVE SET ZLINKS = \(values[2].sql)"])
        try store.run(["INSERT INTO ZARCHIVE (Z_PK, Z_ENT, ZLINKS) VALUES (2, 1, \(try archive(nil).sql))"])
        let all = try store.open(Archive.self).all(Archive.self)
        let read = all[0]
        #expect(all[1].links == nil)
        #expect(read.own == "abc" && read.dates == ["when": date] && read.links == [url] && read.ids == [4: [id]])
        #expect(read.raw == custom)
    }
}
