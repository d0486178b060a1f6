import Foundation
import SwiftData
import TestSupport
import Testing

#if Encryption
    struct EncryptedStoreTests {
        @Model final class Diary {
            var text: String

            init(text: String) {
                self.text = text
            }
        }

        @Test func aStoreOpensOnlyWithItsKey() throws {
            let directory = try TemporaryDirectory()
            func open(_ key: Data?) throws -> ModelContext {
                let configuration = ModelConfiguration(url: directory.file(), encryptionKey: key)
                return ModelContext(try ModelContainer(for: Diary.self, configurations: configuration))
            }
            do {
                let context = try open(Data(0..<64))
                context.insert(Diary(text: "a secret"))
                try context.save()
            }
            #expect(try Data(contentsOf: directory.file()).range(of: Data("secret".utf8)) == nil)
            let error = #expect(throws: SwiftDataError.self) { try open(nil) }
            #expect(error?.reason == .wrongEncryptionKey)
            #expect(try open(Data(0..<64)).fetch(FetchDescriptor<Diary>()).map(\.text) == ["a secret"])
        }
    }
#endif
