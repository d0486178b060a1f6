/// The types that a relationship can have: a model, an array of models, or an optional of either.
public protocol _Linkable {
    static var _target: any PersistentModel.Type { get }
    static var _isToMany: Bool { get }
    var _models: [any PersistentModel] { get }
    /// The value of a to-one.
    static func _holding(_ model: (any PersistentModel)?) -> Self?
}

extension PersistentModel {
    public static var _target: any PersistentModel.Type { self }
    public static var _isToMany: Bool { false }
    public var _models: [any PersistentModel] { [self] }
    public static func _holding(_ model: (any PersistentModel)?) -> Self? { model.map { unsafeDowncast($0, to: self) } }
}

extension Array: _Linkable where Element: PersistentModel {
    public static var _target: any PersistentModel.Type { Element.self }
    public static var _isToMany: Bool { true }
    public var _models: [any PersistentModel] { map { $0 } }
    public static func _holding(_ model: (any PersistentModel)?) -> Self? { nil }
}

extension Optional: _Linkable where Wrapped: _Linkable {
    public static var _target: any PersistentModel.Type { Wrapped._target }
    public static var _isToMany: Bool { Wrapped._isToMany }
    public var _models: [any PersistentModel] { self?._models ?? [] }
    public static func _holding(_ model: (any PersistentModel)?) -> Self? { .some(Wrapped._holding(model)) }
}

/// Turns the value of a relationship into models, and back.
final class LinkCodec<T> {
    let models: (T) -> [AnyModel]
    /// The value of a to-one. Nil if the type needs a model and there is none.
    let value: (AnyModel?) -> T?

    init() where T: _Linkable {
        models = { $0._models }
        value = T._holding
    }
}
