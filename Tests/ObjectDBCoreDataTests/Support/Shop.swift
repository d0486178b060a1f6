import SwiftData

/// A model with structs, enums, colliding names, arrays and external data, and a store of it.
enum Shop {
    struct Party: Codable, Equatable {
        enum CodingKeys: String, CodingKey {
            case id = "identifier"
            case city = "town"
            case place, labels
        }

        var id: UUID
        var city: String?
        var place: Place?
        var labels: [Size]
    }

    struct Place: Codable, Equatable {
        var floor: Int8
        var since: Date
    }

    enum Size: String, Codable { case small, large }

    enum Rank: Int, Codable {
        case low = 1
        case high = 9
    }

    enum State: Codable, Equatable {
        enum CodingKeys: String, CodingKey {
            case open = "OPEN"
            case shut = "SHUT"
        }

        case open, shut
    }

    struct Extras: OptionSet, Codable { let rawValue: Int }

    @Model final class Order {
        // The buyer's id comes before this one, and the seller's after.
        var id: UUID = UUID()
        var buyer: Party?
        var seller: Seller = Seller(id: UUID())
        var size: Size = Size.small
        var rank: Rank?
        var state: State = State.open
        var extras: Extras = Extras()
        var tags: [String] = []
        var parts: [UUID] = []
        @Attribute(.externalStorage) var scan: Data?
        init() {}
    }

    struct Seller: Codable, Equatable { var id: UUID }

    static let ids = (1...3).map { UUID(uuidString: "0000000\($0)-AAAA-BBBB-CCCC-DDDDDDDDDDDD") ?? UUID() }
    static let scan = Data((0..<200_000).map { UInt8(truncatingIfNeeded: $0 % 251) })

    static var model: [Recorded] {
        let place = Recorded.composite("place", isOptional: true, .attribute("floor", 100), .attribute("since", 900))
        let labels = Recorded.attribute("labels", 1000, type: "Array<Size>")
        return [
            .entity(
                "Order", unique: [["id"]],
                [
                    .attribute("id", 1100), .composite("seller", .attribute("id", 1100)),
                    .composite(
                        "buyer", isOptional: true, .attribute("id", 1100), .attribute("city", 700), place, labels),
                    .composite("size", .attribute("size", 700)),
                    .composite("rank", isOptional: true, .attribute("rank", 300)),
                    .composite("state", .attribute("open", 700), .attribute("shut", 700)),
                    .composite("extras", .attribute("rawValue", 300)), .attribute("tags", 1800, type: "Array<String>"),
                    .attribute("parts", 1800, type: "Array<UUID>"),
                    .attribute("scan", 1000, isOptional: true, isExternal: true),
                    .attribute("cached", 700, isTransient: true),
                ])
        ]
    }

    static func store(recordsModel: Bool) throws -> MadeStore {
        let columns = """
            ZID BLOB, ZCITY VARCHAR, ZFLOOR INTEGER, ZSINCE TIMESTAMP, ZLABELS BLOB, ZID1 BLOB, ZID2 BLOB, ZSIZE VARCHAR,
            ZRANK INTEGER, ZOPEN VARCHAR, ZSHUT VARCHAR, ZRAWVALUE INTEGER, ZTAGS BLOB, ZPARTS BLOB, ZSCAN BLOB
            """
        let store = try MadeStore(entities: ["Order"], tables: ["ZORDER": columns], model: recordsModel ? model : nil)
        let id = ids.map { withUnsafeBytes(of: $0.uuid) { Data($0).sql } }
        let (none, labels) = (try archive(Data("[]".utf8)).sql, Data(#"["large","small"]"#.utf8).sql)
        let (tags, parts) = (try archive(["é🙂", "a\"b", "é🙂"]).sql, try archive(JSONEncoder().encode(ids)).sql)
        let rows = [
            "7, 1, 1, \(id[0]), 'Oslo', -3, 60, \(labels), \(id[1]), \(id[2]), 'large', 9, NULL, 'shut', 5, \(tags), \(parts), "
                + (try store.external(scan)),
            "9, 1, 1, NULL, NULL, NULL, NULL, NULL, \(id[0]), \(id[1]), 'small', NULL, 'open', NULL, 0, \(none), \(none), X'010203'",
            "12, 1, 1, \(id[1]), NULL, NULL, NULL, X'5b5d', \(id[2]), \(id[0]), 'small', 1, 'open', NULL, 0, \(none), \(none), NULL",
        ]
        try store.run(rows.map { "INSERT INTO ZORDER VALUES (\($0))" })
        return store
    }
}
