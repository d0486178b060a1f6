import ObjectDB
import Testing

@Suite struct CodableTests {
    final class Label: EmbeddedObject, Codable {
        @Persisted var text: String
    }

    final class Post: Object, Codable {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var title: String?
        @Persisted var label: Label?
        @Persisted var replies: List<Post>
        @Persisted var tags: MutableSet<String>
        @Persisted var votes: Map<String, Int>
    }

    static let json =
        #"{"id":1,"label":{"text":"x"},"replies":[{"id":2,"label":null,"replies":[],"tags":[],"title":null,"#
        + #""votes":{}}],"tags":["a"],"title":"Hi","votes":{"$a.b":3}}"#

    func encode(_ value: some Encodable) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .sortedKeys
        return String(decoding: try encoder.encode(value), as: UTF8.self)
    }

    func decode(_ json: String) throws -> Post { try JSONDecoder().decode(Post.self, from: Data(json.utf8)) }

    @Test func unmanagedAndManagedObjectsEncodeAsTheyWereDecoded() throws {
        let post = try decode(Self.json)
        #expect(try encode(post) == Self.json)
        let realm = try makeRealm(Post.self)
        try realm.write { realm.add(post) }
        #expect(try encode(post) == Self.json)
        #expect(try encode(realm.objects(Post.self).limit(1)) == "[\(Self.json)]")
    }

    final class Receipt: Object, Codable {
        @Persisted var note: String
        @Persisted(primaryKey: true) var id: ObjectId
        @Persisted var token: UUID
        @Persisted var date: Date
    }

    @Test func encodingCountsAsTheFirstReadOfAGeneratedDefault() throws {
        let (receipt, realm) = (Receipt(), try makeRealm(Receipt.self))
        let json = try encode(receipt)
        #expect(try encode(receipt) == json && encode(Receipt()) != json)
        try realm.write { realm.add(receipt) }
        let decoded = try JSONDecoder().decode(Receipt.self, from: Data(json.utf8))
        #expect((decoded.id, decoded.token, decoded.date) == (receipt.id, receipt.token, receipt.date))
        #expect(try encode(decoded) == json && encode(realm.objects(Receipt.self)[0]) == json)
    }

    @Test func onlyOptionalsMayBeMissing() throws {
        #expect(try decode(#"{"id":1,"replies":[],"tags":[],"votes":{}}"#).title == nil)
        #expect(throws: DecodingError.self) { try decode(#"{"replies":[],"tags":[],"votes":{}}"#) }
    }

    @Test func aCycleThrowsButASharedObjectDoesNot() throws {
        let (post, reply) = (Post(value: [1]), Post(value: [2]))
        post.replies.append(objectsIn: [reply, reply])
        #expect(try encode(post).ranges(of: #""id":2"#).count == 2)
        reply.replies.append(post)
        #expect(throws: EncodingError.self) { try encode(post) }
        let realm = try makeRealm(Post.self)
        try realm.write { realm.add(post) }
        #expect(throws: EncodingError.self) { try encode(post) }
    }

    @Test func depthIsLimitedToOneHundredLinks() throws {
        func chain(_ links: Int) -> Post {
            (0..<links).reduce(Post()) { tail, id in Post(value: ["id": id, "replies": [tail]]) }
        }
        #expect(try encode(chain(100)).hasPrefix(#"{"id":99"#))
        #expect(throws: EncodingError.self) { try encode(chain(101)) }
    }
}
