/// An object whose properties are reached by name, for code that does not have its class.
@dynamicMemberLookup
public final class DynamicObject: Object {
    public subscript(dynamicMember member: String) -> Any? {
        get { self[member] }
        set { self[member] = newValue }
    }

    /// The one unmanaged dynamic object is what a failed `dynamicCreate` returns. It reads as nil and ignores changes,
    /// so that the write can reach its end and throw.
    public override subscript(key: String) -> Any? {
        get { handle == nil ? nil : super[key] }
        set { if handle != nil { super[key] = newValue } }
    }
}
