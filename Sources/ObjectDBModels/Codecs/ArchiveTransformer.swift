import ObjectDBCore

/// Stands in for the transformer that Foundation registers on Apple's systems, for a type that is `Codable`.
final class ArchiveTransformer<Archived: Codable>: ValueTransformer {
    override func transformedValue(_ value: Any?) -> Any? {
        (value as? Archived).flatMap { try? Data(StoredJSON.encode($0).utf8) }
    }

    override func reverseTransformedValue(_ value: Any?) -> Any? {
        (value as? Data).flatMap { try? StoredJSON.decode(Archived.self, from: String(decoding: $0, as: UTF8.self)) }
    }
}

extension Decodable where Self: Encodable {
    static var archiveTransformer: ValueTransformer { ArchiveTransformer<Self>() }
}
