import ObjectDBCore

/// A key path that leads to a stored attribute, perhaps through relationships to one object.
struct AttributePath {
    let properties: [Property]
    let codec: AnyCodec

    /// Nil if the key path leads anywhere else.
    init?<T: PersistentModel>(_ keyPath: PartialKeyPath<T>) {
        guard let properties = T._modelClass.properties(along: keyPath), let codec = properties.last?.codec else {
            return nil
        }
        (self.properties, self.codec) = (properties, codec)
    }

    /// It traps if the key path leads anywhere else.
    /// - Parameter purpose: What is to be done with the attribute, for the message.
    init<T: PersistentModel>(_ keyPath: PartialKeyPath<T>, toBe purpose: String) {
        guard let path = AttributePath(keyPath) else {
            trap("\(keyPath) cannot be \(purpose), since it does not lead to a stored attribute of '\(T.self)'.")
        }
        self = path
    }

    var path: PropertyPath { PropertyPath(properties.map { .property($0.name) }) }
}
