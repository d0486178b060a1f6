/// One of the two pages at the start of an LMDB 0.9 file. Commits write them in turn, and the newer names the data.
struct MetaPage: Equatable {
    static let magic: UInt32 = 0xbeef_c0de
    /// Where the ``TreeRecord`` of the list of free pages is.
    static let freeListOffset: Int = 40
    /// The bytes that a commit writes. The last eight are its number.
    private static let committed: Range<Int> = 32..<152
    private static let pageFlags: UInt16 = 8

    private let bytes: [UInt8]

    /// Nil if there is no such page at `offset`.
    init?(of file: DataFile, at offset: Int) throws(DatabaseError) {
        bytes = try file.read(at: offset, count: Self.committed.upperBound)
        guard bytes.count == Self.committed.upperBound, bytes.number(at: 16) == Self.magic,
            bytes.number(at: 10, as: UInt16.self) == Self.pageFlags, pageSize.nonzeroBitCount == 1,
            (512...65536).contains(pageSize)
        else { return nil }
    }

    var pageSize: Int { Int(bytes.number(at: 40, as: UInt32.self)) }
    var freeListRoot: UInt64 { bytes.number(at: 80) }
    var mainFlags: UInt16 { bytes.number(at: 92) }
    var mainRoot: UInt64 { bytes.number(at: 128) }
    var lastPage: UInt64 { bytes.number(at: 136) }
    var transaction: UInt64 { bytes.number(at: 144) }

    /// Writes the page of commit `version` again, so that the next sync takes it along.
    ///
    /// Linux keeps a page that it failed to write, as if it were on the disk. The caller holds the write lock.
    static func rewrite(_ version: UInt64, in file: DataFile, pageSize: Int) throws(DatabaseError) {
        try copy(version, as: version, in: file, pageSize: pageSize)
    }

    /// Overwrites whatever a failed commit may have left in its page, with the commit before it under an older number.
    ///
    /// The caller holds the write lock, and syncs the file afterwards.
    static func retract(_ version: UInt64, in file: DataFile, pageSize: Int) throws(DatabaseError) {
        try copy(version - 1, as: version - 2, in: file, pageSize: pageSize)
    }

    /// Whether ``retract(_:in:pageSize:)`` was the last to write a page. No two commits in a row have the same root.
    static func showsRetraction(in file: DataFile, pageSize: Int) throws(DatabaseError) -> Bool {
        try MetaPage(of: file, at: 0)?.mainRoot == MetaPage(of: file, at: pageSize)?.mainRoot
    }

    private static func copy(_ version: UInt64, as number: UInt64, in file: DataFile, pageSize: Int)
        throws(DatabaseError)
    {
        guard let page = try MetaPage(of: file, at: Int(version % 2) * pageSize) else {
            throw .damaged("its header cannot be read", path: file.path)
        }
        let ending = withUnsafeBytes(of: number, Array.init)
        try file.write(
            page.bytes[committed].dropLast(ending.count) + ending, at: Int(number % 2) * pageSize + committed.lowerBound
        )
    }
}

extension [UInt8] {
    /// The number at `offset`, or zero if it lies past the end.
    package func number<T: FixedWidthInteger & BitwiseCopyable>(at offset: Int, as type: T.Type = T.self) -> T {
        guard offset + MemoryLayout<T>.size <= count else { return 0 }
        return withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: T.self) }
    }
}
