import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct AddressSpaceTests {
    private static func openDatabases(_ count: Int) throws -> [Database] {
        try (0..<count).map { try Database.open(.memory(name: "tenant \($0)"), creating: true) }
    }

    private static func canMap(_ size: Int) -> Bool {
        mmap(nil, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED
    }

    @Test(arguments: [(20, 4 << 30), (60, 512 << 30)])
    func manyFilesLeaveTheHeapItsRoom(count: Int, space: Int) async {
        await #expect(processExitsWith: .success) { [count = count as Int, space = space as Int] in
            try limitAddressSpace(toAnother: space)
            let databases = try Self.openDatabases(count)
            #expect(Self.canMap(space / 10))
            #expect(databases.allSatisfy { $0.environment.extent.mapSize > space / 1024 })
        }
    }

    @Test func closedFilesGiveTheirShareBack() async {
        await #expect(processExitsWith: .success) {
            try limitAddressSpace(toAnother: 4 << 30)
            _ = try Self.openDatabases(20)
            let database = try Self.openDatabases(1)[0]
            #expect(database.environment.extent.mapSize > 400 << 20)
        }
    }

    @Test func aFileGetsTheUsualSizeWhereThereIsPlenty() async {
        await #expect(processExitsWith: .success) {
            guard Self.canMap(256 << 30), let last = try Self.openDatabases(3).last else { return }
            #expect(last.environment.extent.mapSize == 64 << 30)
        }
    }

    @Test func aLargeFileStillHasRoomToGrow() async throws {
        let file = try NotesFile(rows: 1, length: 30 << 20)
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            try limitAddressSpace(toAnother: 200 << 20)
            let database = try Database.open(.file(path: path), creating: false)
            #expect(database.environment.extent.mapSize >= fileSize(path) + 16 << 20)
        }
    }

    @Test func aMaximumSizeShrinksToFitTheAddressSpace() async throws {
        let file = try NotesFile()
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            try limitAddressSpace(toAnother: 400 << 20)
            let session = try NotesFile.open(path, maximumSize: 1 << 30)
            try session.addNotes(10)
            #expect(session.database.environment.extent.mapSize == 256 << 20)
        }
    }
}
