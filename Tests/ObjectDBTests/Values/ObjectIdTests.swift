import ObjectDB
import TestSupport
import Testing

@Suite struct ObjectIdTests {
    @Test func readsAndPrintsHex() throws {
        let id = try ObjectId(string: "000123450000FFbeef91906c")
        #expect(id.stringValue == "000123450000ffbeef91906c")
        #expect("\(id)" == id.stringValue)
        #expect(id.timestamp == Date(timeIntervalSince1970: 0x12345))
        #expect(id == ObjectId("000123450000ffbeef91906c"))
        #expect(ObjectId().stringValue == String(repeating: "0", count: 24))
        let ids: Set<ObjectId> = [id, "000123450000ffbeef91906c", ObjectId()]
        #expect(ids.count == 2)
    }

    @Test(arguments: ["", "abc", "+00123450000ffbeef91906c", "000123450000ffbeef91906g", "000123450000ffbeef91906c0"])
    func refusesMalformedText(text: String) {
        let error = #expect(throws: (any Error).self) { try ObjectId(string: text) }
        #expect("\(error as Any)".contains("24 hexadecimal digits"))
    }

    @Test func aMalformedLiteralTraps() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            _ = ObjectId("oops")
        }
        #expect(trapMessage(result).contains("'oops' is not an ObjectId"))
    }

    @Test func isBuiltFromItsParts() {
        let date = Date(timeIntervalSince1970: 0x1234_5678 + 0.9)
        let id = ObjectId(timestamp: date, machineId: 0x77ab_cdef, processId: -2)
        #expect(id.stringValue.hasPrefix("12345678abcdeffffe"))
        #expect(id != ObjectId(timestamp: date, machineId: 0x77ab_cdef, processId: -2))
        #expect(ObjectId(timestamp: .distantPast, machineId: 0, processId: 0).stringValue.hasPrefix("00000000"))
        #expect(ObjectId(timestamp: .distantFuture, machineId: 0, processId: 0).stringValue.hasPrefix("ffffffff"))
    }

    @Test func generatedIdsAreUniqueAndAscendOnEveryThread() async {
        let start = Date()
        var all: Set<ObjectId> = []
        await withTaskGroup(of: [ObjectId].self) { group in
            for _ in 0..<4 { group.addTask { (0..<5000).map { _ in ObjectId.generate() } } }
            for await ids in group {
                #expect(ids == ids.sorted())
                #expect(ids[0].timestamp > start - 1 && ids[0].timestamp <= Date())
                all.formUnion(ids)
            }
        }
        #expect(all.count == 20000)
    }

    @Test func processesCountFromDifferentPlaces() async {
        var suffixes: Set<[UInt8]> = []
        for _ in 0..<2 {
            let result = await #expect(processExitsWith: .success, observing: [\.standardOutputContent]) {
                print(ObjectId.generate().stringValue.suffix(16))
            }
            suffixes.insert(result?.standardOutputContent ?? [])
        }
        #expect(suffixes.count == 2)
    }

    @Test func codesAsAString() throws {
        let id = ObjectId.generate()
        let json = try JSONEncoder().encode(id)
        #expect(json == Data("\"\(id)\"".utf8))
        #expect(try JSONDecoder().decode(ObjectId.self, from: json) == id)
        #expect(throws: DecodingError.self) { try JSONDecoder().decode(ObjectId.self, from: Data("\"x\"".utf8)) }
    }
}
