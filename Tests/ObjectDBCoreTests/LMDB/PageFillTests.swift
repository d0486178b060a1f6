import Testing

@testable import ObjectDBCore

struct PageFillTests {
    @Test(arguments: [2, 3]) func valuesThatArriveInOrderFillTheirPages(perPage: Int) throws {
        let file = try EncodedFile(.format2)
        let database = try file.database()
        let writer = try database.lockForWriting()
        let value = [UInt8](repeating: 7, count: writer.pages.pageSize / perPage - 50)
        for number in 0..<600 as Range<UInt64> {
            try StorageKey(20, number).withBytes { key in
                try value.withUnsafeBytes { try writer.put($0, at: key, in: .chunks) }
            }
        }
        try writer.commit()
        let record = try database.beginRead().tree(of: .chunks).record
        #expect(record.entries == 600)
        #expect(record.leafPages == 600 / perPage)
    }
}
