import Foundation
import ObjectDBCore

/// Turns the blob of an array, a set or a dictionary into the JSON that `Codable` would make of it.
///
/// A blob is JSON, or a keyed archive of JSON, or a keyed archive of Foundation's objects.
package struct CollectionBlob {
    private struct AnyJSON: Decodable {
        init(from decoder: any Decoder) {}
    }

    private static let depthLimit: Int = 64
    /// An archive has each object once however often it is used, so its JSON may be this many times as long.
    private static let growthLimit: Int = 256

    private var text: String = ""
    private let sizeLimit: Int

    /// Nil for an archive of nil.
    package static func json(of blob: Data) throws(Misfit) -> String? {
        var data = blob
        if blob.starts(with: PropertyList.signature) {
            guard let root = ArchivedObject(archive: Array(blob)) else { throw Misfit("its archive is damaged") }
            if root.isNull { return nil }
            guard case .data(let wrapped)? = root.value else {
                var writer = CollectionBlob(sizeLimit: min(growthLimit * blob.count, Value.sizeLimit))
                try writer.write(root, depth: 0)
                return writer.text
            }
            data = wrapped
        }
        guard let text = String(validating: data, as: UTF8.self),
            (try? StoredJSON.decode(AnyJSON.self, from: text)) != nil
        else { throw Misfit("it holds neither JSON nor an archive") }
        return text
    }

    private mutating func write(_ object: ArchivedObject, depth: Int) throws(Misfit) {
        guard depth < Self.depthLimit, text.utf8.count <= sizeLimit else {
            throw Misfit("its archive nests more than \(Self.depthLimit) deep, or repeats itself too often")
        }
        if let value = Self.value(of: object) { return try append(value) }
        guard let elements = object.elements else {
            throw Misfit("it holds an archived \(object.className ?? "object"), which only the app's own code can read")
        }
        let keys = object["NS.keys"]?.elements
        guard keys?.count ?? elements.count == elements.count else { throw Misfit("its archive is damaged") }
        text += keys == nil ? "[" : "{"
        for (place, element) in elements.enumerated() {
            if place > 0 { text += "," }
            if let key = keys?[place] {
                guard let name = key.string ?? key.integer.map(String.init) else {
                    throw Misfit("it holds a dictionary whose keys are neither strings nor integers")
                }
                try append(.string(name))
                text += ":"
            }
            try write(element, depth: depth + 1)
        }
        text += keys == nil ? "]" : "}"
    }

    private mutating func append(_ value: Value) throws(Misfit) {
        do { text += try StoredJSON.text(of: value) } catch { throw Misfit("it holds \(value), which JSON cannot") }
    }

    /// Nil for a collection, and for an object of an unknown class.
    private static func value(of object: ArchivedObject) -> Value? {
        if object.isNull { return .null }
        switch object.className {
        case "NSNull": return .null
        case "NSDate": return object["NS.time"]?.value
        case "NSURL": return object["NS.base"] == nil ? object["NS.relative"]?.value : nil
        case "NSUUID":
            guard case .data(let bytes)? = object["NS.uuidbytes"]?.value else { return nil }
            return Value(uuidBytes: Array(bytes))
        default: return object.value
        }
    }
}
