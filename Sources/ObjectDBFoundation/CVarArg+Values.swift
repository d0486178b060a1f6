import Foundation

// Apple's `NSPredicate(format:)` takes `CVarArg`s, so apps write `date as CVarArg`, which there bridges to an object.
// A predicate here gets the value itself. `String(format:)` gets its description, as it does for `%@` there.

// swift-format-ignore: AvoidRetroactiveConformances
extension Date: @retroactive CVarArg, @retroactive _CVarArgObject {
    public var _cVarArgObject: any CVarArg { NSString(string: description) }

    public var _cVarArgEncoding: [Int] { _cVarArgObject._cVarArgEncoding }
}

// swift-format-ignore: AvoidRetroactiveConformances
extension UUID: @retroactive CVarArg, @retroactive _CVarArgObject {
    public var _cVarArgObject: any CVarArg { NSString(string: description) }

    public var _cVarArgEncoding: [Int] { _cVarArgObject._cVarArgEncoding }
}
