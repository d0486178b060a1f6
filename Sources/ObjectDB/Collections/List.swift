import Foundation
import ObjectDBCore

/// An ordered collection of objects, embedded objects or plain values, as a property of an object.
///
/// A managed list is stored in pieces, so reading, inserting, moving or removing one element costs O(log n), anywhere
/// in it. Unmanaged objects put in a managed list are added to its Realm.
///
/// ```swift
/// let person = realm.objects(Person.self)[0]
/// try realm.write {
///     person.dogs.append(Dog(value: ["name": "Rex"]))
///     person.dogs.move(from: person.dogs.count - 1, to: 0)
/// }
/// ```
public final class List<Element: RealmCollectionValue>: RealmCollection, MutableCollection {
    private(set) var managed: ManagedCollection?
    private var unmanaged: [Element] = []

    /// Creates an empty, unmanaged list.
    public init() {}

    init(managed: ManagedCollection) {
        self.managed = managed
    }

    public var _source: _CollectionSource<Element> { _CollectionSource(managed, or: unmanaged) }

    /// The element at an index, which must be in range. Assigning is the same as ``replace(index:object:)``.
    public subscript(position: Int) -> Element {
        get { _source[position] }
        set { replace(index: position, object: newValue) }
    }

    /// A live slice. Assigning is the same as ``replaceSubrange(_:with:)``.
    public subscript(bounds: Range<Int>) -> Slice<List> {
        get { Slice(base: self, bounds: checked(bounds)) }
        set { replaceSubrange(bounds, with: newValue) }
    }

    /// Adds an element at the end.
    public func append(_ object: Element) {
        guard let managed else { return unmanaged.append(object) }
        managed.edit { list, writer throws(DatabaseError) in
            try writer.put(object._datum, at: .insertion(list.count), in: list)
        }
    }

    /// Adds the elements at the end, in order.
    public func append<S: Sequence>(objectsIn objects: S) where S.Element == Element {
        for object in objects { append(object) }
    }

    /// Adds an element ahead of the one at `index`, or at the end if that is `count`.
    public func insert(_ object: Element, at index: Int) {
        insert(contentsOf: CollectionOfOne(object), at: index)
    }

    /// Adds the elements, in order, ahead of the one at `index`.
    public func insert<C: Collection>(contentsOf newElements: C, at index: Int) where C.Element == Element {
        replaceSubrange(index..<index, with: newElements)
    }

    /// Puts `object` in place of the element at `index`. An embedded object that was there is deleted.
    public func replace(index: Int, object: Element) {
        check(index)
        guard let managed else {
            unmanaged[index] = object
            return
        }
        managed.edit { list, writer throws(DatabaseError) in
            try writer.put(object._datum, at: .replacement(index), in: list)
        }
    }

    /// Puts any number of elements in place of those in a range. Embedded objects that were there are deleted.
    public func replaceSubrange<C: Collection, R: RangeExpression>(_ subrange: R, with newElements: C)
    where C.Element == Element, R.Bound == Int {
        let range = checked(subrange.relative(to: self))
        let elements = Array(newElements)
        guard let managed else { return unmanaged.replaceSubrange(range, with: elements) }
        managed.edit { list, writer throws(DatabaseError) in
            // The old elements go last, since embedded ones may be the sources of the new.
            for (offset, element) in elements.enumerated() {
                try writer.put(element._datum, at: .insertion(range.upperBound + offset), in: list)
            }
            list.remove(range)
        }
    }

    /// Takes an element out. An embedded object is deleted; any other object stays in the Realm.
    public func remove(at index: Int) {
        check(index)
        removeSubrange(index..<index + 1)
    }

    /// Takes out the elements at these indices.
    public func remove(atOffsets offsets: IndexSet) {
        for range in offsets.rangeView.reversed() { removeSubrange(range) }
    }

    /// Takes out the elements in a range.
    public func removeSubrange<R: RangeExpression>(_ bounds: R) where R.Bound == Int {
        replaceSubrange(bounds, with: EmptyCollection())
    }

    /// Takes out the first elements. It traps if there are fewer than `number`.
    public func removeFirst(_ number: Int = 1) {
        removeSubrange(0..<checked(count: number))
    }

    /// Takes out the last elements. It traps if there are fewer than `number`.
    public func removeLast(_ number: Int = 1) {
        removeSubrange(count - checked(count: number)..<count)
    }

    /// Empties the list. To delete its objects as well, use `Realm.delete`.
    public func removeAll() {
        if !clearIfManaged() { unmanaged.removeAll() }
    }

    /// Moves an element so that it ends up at index `destination`.
    public func move(from source: Int, to destination: Int) {
        check(source)
        check(destination)
        guard let managed else { return unmanaged.insert(unmanaged.remove(at: source), at: destination) }
        managed.edit { list, _ in list.move(from: source, to: destination) }
    }

    /// Moves elements, in their order, to just before the one now at `destination`.
    public func move(fromOffsets offsets: IndexSet, toOffset destination: Int) {
        _ = checked(destination..<destination)
        for (moved, source) in offsets.filter({ $0 < destination }).reversed().enumerated() {
            move(from: source, to: destination - 1 - moved)
        }
        for (moved, source) in offsets.filter({ $0 >= destination }).enumerated() {
            move(from: source, to: destination + moved)
        }
    }

    /// Exchanges two elements. Embedded objects stay valid.
    public func swapAt(_ first: Int, _ second: Int) {
        let low = Swift.min(first, second)
        let high = Swift.max(first, second)
        move(from: high, to: low)
        if low < high { move(from: low + 1, to: high) }
    }

    /// Whether both are the same property of the same object or, if unmanaged, have equal elements.
    public static func == (left: List, right: List) -> Bool {
        if let left = left.managed { return right.managed.map(left.isSame) ?? false }
        return right.managed == nil && left.unmanaged == right.unmanaged
    }

    private func check(_ index: Int) {
        if !(0..<count).contains(index) { _source.trapOutOfRange(index) }
    }

    private func checked(_ range: Range<Int>) -> Range<Int> {
        if range.lowerBound < 0 { _source.trapOutOfRange(range.lowerBound) }
        if range.upperBound > count { _source.trapOutOfRange(Swift.max(range.lowerBound, range.upperBound - 1)) }
        return range
    }

    private func checked(count number: Int) -> Int {
        if number != 0 { check(number - 1) }
        return number
    }
}

extension List: Hashable {
    /// Hashes nothing, since a list's contents change and it can become managed.
    public func hash(into hasher: inout Hasher) {}

    /// Whether `object` is a collection of this type that `==` says is equal.
    public func isEqual(_ object: Any?) -> Bool { self == object as? Self }
}

extension List: OwnedCollection {
    var unmanagedDatums: [_Datum] { unmanaged.map(\._datum) }

    func becomeManaged(_ managed: ManagedCollection) {
        self.managed = managed
        unmanaged = []
    }
}

extension List: _Persistable {
    public typealias PersistedType = List

    public static var _type: _PropertyType { _PropertyType(.list, of: Element.self) }

    public static func _makeDefault() -> List? { List() }

    public static func _from(_ datum: _Datum) -> List? {
        if let managed = datum.managed, managed.stored?.column.type.shape == .list { return List(managed: managed) }
        return Element.converting(elementsOf: datum).map { elements in
            let list = List()
            list.unmanaged = elements
            return list
        }
    }

    public static func _read(_ position: Int, of object: ObjectBase) -> List? {
        object.keptCollection(at: position, orMake: List.init(managed:))
    }

    public static var _isAssignedInPlace: Bool { true }

    public func _replaceContents(with other: List) {
        if !assignIfManaged(other._datum) { unmanaged = Array(other) }
    }

    public var _datum: _Datum { _Datum(collection: self) }
}

extension List: Decodable where Element: Decodable {
    public convenience init(from decoder: any Decoder) throws {
        self.init()
        unmanaged = try [Element](from: decoder)
    }
}

extension List: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encodeElements(to: encoder) }
}
