import ObjectDBCore

/// An object of a property list. In a keyed archive it stands for what a reference leads to, and `$null` is nil.
struct ArchivedObject {
    private let objects: [PropertyList.Object]
    /// The places that a keyed archive's references stand for.
    private let referenced: [Int]
    let contents: PropertyList.Object

    /// The top of a plain property list.
    init?(propertyList bytes: [UInt8]) {
        guard let list = PropertyList(bytes) else { return nil }
        self.init(objects: list.objects, referenced: [], contents: list.objects[list.top])
    }

    /// The root of a keyed archive.
    init?(archive bytes: [UInt8]) {
        guard let top = ArchivedObject(propertyList: bytes), case .array(let places)? = top["$objects"]?.contents,
            case .dictionary(let roots)? = top["$top"]?.contents, let root = roots["root"]
        else { return nil }
        self = ArchivedObject(objects: top.objects, referenced: places, contents: .null).object(at: root)
    }

    private init(objects: [PropertyList.Object], referenced: [Int], contents: PropertyList.Object) {
        (self.objects, self.referenced, self.contents) = (objects, referenced, contents)
    }

    subscript(key: String) -> ArchivedObject? {
        guard case .dictionary(let entries) = contents, let object = entries[key].map(object(at:)) else { return nil }
        return object.isNull ? nil : object
    }

    var isNull: Bool { if case .null = contents { true } else { false } }

    var className: String? { self["$class"]?["$classname"]?.string }

    /// What a string, a number or data holds, be it mutable or not.
    var value: Value? {
        if case .value(let value) = (self["NS.string"] ?? self["NS.data"] ?? self).contents { value } else { nil }
    }

    var string: String? { if case .string(let string)? = value { string } else { nil } }

    var integer: Int64? { if case .int(let integer)? = value { integer } else { nil } }

    var isTrue: Bool { value == .bool(true) }

    /// The elements of an array or a set, or the values of an archived dictionary.
    var elements: [ArchivedObject]? {
        if case .array(let places) = (self["NS.objects"] ?? self).contents { places.map(object(at:)) } else { nil }
    }

    /// The keys of a plain dictionary.
    var keys: [String] { if case .dictionary(let entries) = contents { Array(entries.keys) } else { [] } }

    private func object(at place: Int) -> ArchivedObject {
        var found = objects[place]
        // One that leads nowhere stays a reference, which no reader accepts.
        if case .reference(let number) = found, number < referenced.count {
            found = number == 0 ? .null : objects[referenced[number]]
        }
        return ArchivedObject(objects: objects, referenced: referenced, contents: found)
    }
}
