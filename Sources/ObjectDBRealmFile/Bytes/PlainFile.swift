import ObjectDBCore

/// The bytes of a Realm file, decrypted if they have to be. Only a few pages are in memory at a time.
final class PlainFile {
    static let pageSize: Int = 4096
    /// In an encrypted file, a page of records comes before each run of this many pages.
    private static let pagesPerRun: Int = 64
    private static let recordSize: Int = 64
    private static let cachedPages: Int = 256

    let path: String
    let size: Int
    private let file: ForeignFile
    private let key: EncryptionKey?
    private var cache: [(number: Int, bytes: [UInt8])?] = Array(repeating: nil, count: cachedPages)

    /// - Parameter key: Nil for a file that is not encrypted.
    init(_ file: ForeignFile, key: EncryptionKey?) throws(DatabaseError) {
        self.file = file
        self.key = key
        path = file.path
        let stored = try file.size
        let pages = stored / Self.pageSize
        size = key == nil ? stored : (pages - (pages + Self.pagesPerRun) / (Self.pagesPerRun + 1)) * Self.pageSize
    }

    /// Whether a file begins as an encrypted one does: with the record of a page that has been written a few times.
    static func mayBeEncrypted(_ file: ForeignFile) throws(DatabaseError) -> Bool {
        let record = try file.read(at: 0, count: recordSize)
        guard try file.size >= 2 * pageSize, record.count == recordSize else { return false }
        let (latest, earlier): (UInt32, UInt32) = (record.number(at: 0), record.number(at: 32))
        return latest > 0 && latest &- earlier <= 2 && record[4..<32].count { $0 == 0 } < 8
    }

    func damage(_ cause: String) -> DatabaseError {
        DatabaseError(.damaged, "Cannot read the Realm file '\(path)', which is damaged or cut short: \(cause).")
    }

    func read(at offset: Int, count: Int) throws(DatabaseError) -> [UInt8] {
        guard offset >= 0, offset <= size, count <= size - offset else {
            throw damage("it refers to bytes past its end")
        }
        var bytes: [UInt8] = []
        bytes.reserveCapacity(count)
        while bytes.count < count {
            let (number, start) = (offset + bytes.count).quotientAndRemainder(dividingBy: Self.pageSize)
            guard let page = try page(number), start < page.count else {
                throw damage(key == nil ? "it has shrunk" : "page \(number) has been changed, or was never written")
            }
            bytes += page[start..<min(page.count, start + count - bytes.count)]
        }
        return bytes
    }

    /// Nil for an encrypted page that is blank, or that the key does not vouch for.
    func page(_ number: Int) throws(DatabaseError) -> [UInt8]? {
        if let known = cache[number % Self.cachedPages], known.number == number { return known.bytes }
        let bytes =
            if let key { try decryptPage(number, with: key) } else {
                try file.read(at: number * Self.pageSize, count: Self.pageSize)
            }
        cache[number % Self.cachedPages] = bytes.map { (number, $0) }
        return bytes
    }

    private func decryptPage(_ number: Int, with key: EncryptionKey) throws(DatabaseError) -> [UInt8]? {
        let (run, place) = number.quotientAndRemainder(dividingBy: Self.pagesPerRun)
        let records = run * (Self.pagesPerRun + 1) * Self.pageSize
        let record = try file.read(at: records + place * Self.recordSize, count: Self.recordSize)
        let ciphertext = try file.read(at: records + (place + 1) * Self.pageSize, count: Self.pageSize)
        guard record.count == Self.recordSize, ciphertext.count == Self.pageSize, record.number(at: 0) != UInt32(0)
        else {
            return nil
        }
        // After a crash the record may be a write ahead of its page, and then its second half has that page's code.
        let code = key.code(of: ciphertext)
        guard
            let half = [0, 32].first(where: {
                record.number(at: $0) != UInt32(0) && record[$0 + 4..<$0 + 32] == code[...]
            })
        else { return nil }
        let position = (0..<8).map { UInt8(truncatingIfNeeded: (number * Self.pageSize) >> (8 * $0)) }
        return key.decrypt(ciphertext, vector: record[half..<half + 4] + position + [0, 0, 0, 0])
    }
}
