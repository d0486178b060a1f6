import ObjectDBCore

/// The objects that link to an object through one of their properties, once for each link, in creation order.
///
/// Declare it with `@Persisted(originProperty:)`. It cannot be changed, and is empty while its object is unmanaged.
public struct LinkingObjects<Element: ObjectBase>: RealmCollection {
    let managed: ManagedCollection?
    let originProperty: String
    /// Empty, except in a stand-in of ``KeyPathNames``.
    private var standIns: [Element] = []

    /// Creates an empty collection that declares backlinks, as `@Persisted(originProperty:)` does.
    /// - Parameters:
    ///   - type: The class that has the links.
    ///   - propertyName: Its property that links to the class that declares this.
    public init(fromType type: Element.Type, property propertyName: String) {
        managed = nil
        originProperty = propertyName
    }

    init(managed: ManagedCollection?) {
        self.managed = managed
        originProperty = ""
    }

    public var _source: _CollectionSource<Element> { _CollectionSource(managed, or: standIns) }

    public subscript(position: Int) -> Element { _source[position] }

    /// Whether both are the backlinks of the same object through the same property.
    public static func == (left: LinkingObjects, right: LinkingObjects) -> Bool {
        guard case .backlinks(let column, let target)? = left.managed?.selection.source,
            case .backlinks(let otherColumn, let otherTarget)? = right.managed?.selection.source
        else { return left.managed === right.managed }
        return column === otherColumn && target == otherTarget
    }
}

/// `LinkingObjects` without its type parameter.
protocol BacklinksDeclaration {
    var originProperty: String { get }
}

extension LinkingObjects: _Persistable, BacklinksDeclaration {
    public typealias PersistedType = LinkingObjects

    public static var _type: _PropertyType {
        var type = _PropertyType(.list, of: Element.self)
        type.isBacklinks = true
        return type
    }

    public static func _makeDefault() -> LinkingObjects? { LinkingObjects(managed: nil) }

    public static func _from(_ datum: _Datum) -> LinkingObjects? {
        var objects = LinkingObjects(managed: datum.managed)
        if case .elements(let elements) = datum.kind {
            objects.standIns = elements.compactMap { Element._from($0)?.asStandIn }
        }
        return objects
    }

    public static func _read(_ position: Int, of object: ObjectBase) -> LinkingObjects? {
        object.keptCollection(at: position) { $0 }.map(LinkingObjects.init(managed:))
    }

    public var _datum: _Datum { managed.map(_Datum.init) ?? _Datum(elements: []) }
}

extension LinkingObjects: Encodable where Element: Encodable {
    public func encode(to encoder: any Encoder) throws { try encodeElements(to: encoder) }
}
