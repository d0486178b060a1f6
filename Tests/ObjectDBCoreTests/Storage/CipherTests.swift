import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

#if Encryption
    struct CipherTests {
        private let key: EncryptionKey

        init() throws {
            key = try EncryptionKey(Data(0..<64))
        }

        private func seal(_ value: [UInt8], with cipher: Cipher) -> [UInt8] {
            var sealed = ByteBuffer()
            defer { sealed.truncate() }
            value.withUnsafeBytes { value in
                StorageKey(20, 1).withBytes { cipher.seal(value, at: $0, in: .chunks, into: &sealed) }
            }
            return Array(sealed.bytes)
        }

        private func open(
            _ sealed: [UInt8], with cipher: Cipher, at number: UInt64 = 1, in keyspace: Keyspace = .chunks
        )
            -> [UInt8]?
        {
            let opened = sealed.withUnsafeBytes { sealed in
                StorageKey(20, number).withBytes { cipher.openCaching(sealed, at: $0, in: keyspace) }
            }
            return withExtendedLifetime(opened) { opened.map { Array($0.bytes) } }
        }

        @Test(arguments: [0, 1, 100]) func aValueOpensOnlyUnchangedInItsOwnPlaceAndFile(length: Int) throws {
            let cipher = Cipher(key: key)
            let value = (0..<length).map(UInt8.init)
            let sealed = seal(value, with: cipher)
            #expect(sealed != seal(value, with: cipher))
            for place in sealed.indices {
                var changed = sealed
                changed[place] ^= 1
                #expect(open(changed, with: cipher) == nil)
                #expect(open(Array(sealed[..<place]), with: cipher) == nil)
            }
            #expect(open(sealed, with: cipher) == value)
            #expect(open(sealed, with: cipher, at: 2) == nil)
            #expect(open(sealed, with: cipher, in: .values) == nil)
            #expect(open(sealed, with: Cipher(key: key)) == nil)
            #expect(open(sealed, with: Cipher(key: key, salt: cipher.parameters.salt)) == value)
        }

        @Test func aKeyDoesNotShowWhenItIsPrinted() {
            var text = "\(key) \(String(reflecting: key))"
            dump(key, to: &text)
            #expect(!text.contains { $0.isNumber })
        }

        @Test func readingAWholeFileKeepsTheCachesWithinTheirLimit() throws {
            let file = try EncodedFile(.encrypted)
            let session = try file.open(.items(1, ["number": ColumnType(.int)]))
            var random = SeededRandom(seed: 1)
            let values = (0..<20000).map { _ in Value.int(Int64(random.int(below: 200))) }
            session.database.limitDecryptedValues(to: 16 << 10)
            try session.write { for value in values { _ = try session.classes[0].insert([value]) } }
            #expect(try session.values("number") == values)
            #expect((8 << 10...16 << 10).contains(session.store.encoding.cipher?.cache.size ?? 0))
            #expect((1...18 << 10).contains(session.store.keptPlaintext.size))
        }

        /// Someone without the key can give a value a right checksum, so this goes through the transaction.
        @Test(arguments: [Keyspace.chunks, .indexes, .values], [false, true])
        func tamperingIsFoundAndTheRestIsRecovered(keyspace: Keyspace, moves: Bool) throws {
            let file = try EncodedFile(.encrypted)
            try file.open(NotesFile.model).addNotes(1200, length: 150)
            do {
                let database = try file.database()
                var entries: [(key: [UInt8], value: [UInt8])] = []
                try database.beginRead().forEachVerifiedEntry(in: keyspace) {
                    entries.append((Array($0.key), Array($0.value)))
                }
                var forged = entries[moves ? 2 : 1].value
                if !moves { forged[20] ^= 1 }
                let writer = try database.lockForWriting()
                try entries[1].key.withUnsafeBytes { key in
                    try forged.withUnsafeBytes { try writer.put($0, at: key, in: keyspace) }
                }
                try writer.commit()
            }
            let session = try file.open(NotesFile.model)
            expectFailure(.damaged, "changed or moved") { try session.verifyIntegrity() }
            expectFailure(.damaged, "changed or moved") {
                try session.store.catchingDamage {
                    (try session.values("text"), session.notes.row(withPrimaryKey: .int(1)))
                }
            }
            expectFailure(.damaged, "changed or moved") { try session.writeCopy(to: file.path + "-copy", key: nil) }
            #expect(Checker.faults(in: session).map { $0.contains("changed or moved") } == [true])
            let (count, losses) = try Recovery.recover(session, to: file.path + "-saved")
            #expect(count == 1200)
            #expect(losses.isEmpty == (keyspace == .indexes))
            expectFailure(.wrongKey, "is encrypted") {
                try Database.open(.file(path: file.path + "-saved"), creating: false)
            }
        }
    }
#else
    struct CipherTests {
        @Test func aKeyIsRefusedAndTheTraitIsNamed() {
            expectFailure(.unsupported, "trait Encryption") { try EncryptionKey(Data(0..<64)) }
        }
    }
#endif
