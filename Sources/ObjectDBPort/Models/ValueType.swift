import SwiftSyntax

/// The type of a property, as far as Realm's old rules tell types apart.
struct ValueType {
    enum Kind {
        /// A number or a Boolean. Objective-C cannot see an optional one.
        case number
        /// A string, a date and the like.
        case scalar
        /// `NSString`, `NSDate` or `NSData`, which `@Persisted` takes only in their Swift forms.
        case bridged(to: String)
        /// Early versions of Realm stored it as a `Double`, and later ones refuse it.
        case cgFloat
        case link
        case objcEnum(TypeDeclaration)
        case collection
        case backlinks(origin: String?)
        /// `RealmOptional` or `RealmProperty`, with the type of its `value`.
        case box(of: String?)
        /// A type that an old model cannot store.
        case unsupported
        /// It may or may not be one of Realm's collections or boxes.
        case doubtful
        case unknown
    }

    private static let notIndexable: Set<String> = [
        "Float", "Double", "Float32", "Float64", "TimeInterval", "CLLocationDegrees", "Decimal128", "Data", "NSData",
        "AnyRealmValue",
    ]

    var kind: Kind
    var isOptional: Bool = false
    /// The name of a built-in type, or of the one that a box holds.
    var name: String?

    init(_ kind: Kind, named name: String? = nil) {
        self.kind = kind
        self.name = name
    }

    /// Whether Realm would store a variable of this type that Objective-C sees.
    var suitsObjectiveC: Bool {
        switch kind {
        case .number, .objcEnum: !isOptional
        case .scalar, .bridged, .link, .unknown: true
        default: false
        }
    }

    /// Whether `@Persisted(indexed:)` takes the type. One that cannot be told is taken to be as Realm required.
    var isIndexable: Bool {
        switch kind {
        case .link, .collection, .backlinks: false
        default: !Self.notIndexable.contains(name ?? "")
        }
    }

    /// Whether `@Persisted(primaryKey:)` takes the type.
    var canBeKey: Bool { isIndexable && !["Date", "NSDate"].contains(name) }

    /// Whether Realm finds such a property without the help of Objective-C.
    var isContainer: Bool {
        switch kind {
        case .collection, .backlinks, .box: true
        default: false
        }
    }
}

/// Tells a property's type from its annotation or its initial value.
struct TypeReader {
    private static let numbers: Set<String> = [
        "Int", "Int8", "Int16", "Int32", "Int64", "Bool", "Float", "Double", "Float32", "Float64", "TimeInterval",
        "NSInteger", "CLLocationDegrees",
    ]
    private static let scalars: Set<String> = ["String", "Date", "Data", "UUID", "ObjectId", "Decimal128"]
    private static let bridged: Set<String> = ["NSString", "NSDate", "NSData", "NSUUID"]
    private static let containers: Set<String> = [
        "List", "MutableSet", "Map", "LinkingObjects", "RealmOptional", "RealmProperty",
    ]
    private static let unsupported: Set<String> = [
        "Array", "Set", "Dictionary", "Any", "AnyObject", "UInt", "UInt8", "UInt16", "UInt32", "UInt64", "Character",
        "Decimal", "URL", "NSNumber", "NSDecimalNumber", "NSURL", "NSArray", "NSDictionary", "AnyRealmValue",
        "Results", "NotificationToken", "DateFormatter", "NumberFormatter", "UIImage", "UIColor",
    ]

    let models: Models
    let place: Located<DeclSyntax>

    func type(annotated annotation: TypeSyntax?, value: ExprSyntax?) -> ValueType {
        let constructed = value.map(type(of:))
        guard let declared = annotation.map({ type($0) }) else { return constructed ?? ValueType(.unknown) }
        // `let age: RealmOptional = RealmOptional<Int>()` leaves the argument to the value.
        if case .box(nil) = declared.kind, let constructed: ValueType, constructed.isContainer { return constructed }
        return declared
    }

    private func type(_ written: TypeSyntax, depth: Int = 0) -> ValueType {
        switch models.project.meaning(of: written, at: place) {
        case .declared(let declared):
            let isShadow = Self.containers.contains(declared.name) && !written.genericArguments.isEmpty
            return ValueType(isShadow && declared.file !== place.file ? .doubtful : kind(of: declared))
        case .foreign(let found):
            if let wrapped = found.node.wrapped, depth < Project.depthLimit {
                var type = type(wrapped, depth: depth + 1)
                type.isOptional = true
                return type
            }
            guard found.node.path != nil else { return ValueType(.unsupported) }
            // The arguments of a generic alias need not be those of the type that it stands for.
            let isDirect = found.node.genericArguments.isEmpty || found.node == written
            let arguments =
                isDirect
                ? written.genericArguments : written.genericArguments.isEmpty ? found.node.genericArguments : []
            let kind = kind(named: found.node.foreignName ?? "", argument: arguments.first)
            guard case .box = kind, depth < Project.depthLimit else {
                return ValueType(kind, named: found.node.foreignName)
            }
            let content = arguments.first.flatMap(TypeSyntax.init(parsing:))
            return ValueType(kind, named: content.flatMap { type($0, depth: depth + 1).name })
        }
    }

    private func kind(of type: TypeDeclaration) -> ValueType.Kind {
        if let node = type.source.node.as(EnumDeclSyntax.self) {
            let isUnsigned = node.inheritedTypes.first?.foreignName.map(Self.unsupported.contains) == true
            return node.attribute("objc") == nil || isUnsigned ? .unsupported : .objcEnum(type)
        }
        return switch models.lineage(of: type).root {
        case .realm: .link
        case .foreign("NSObject"), .none: .unsupported
        case .foreign: .unknown
        }
    }

    private func kind(named name: String, argument: String?) -> ValueType.Kind {
        switch name {
        case "CGFloat": .cgFloat
        case "RealmOptional": .box(of: argument.map { $0 + "?" })
        case "RealmProperty": .box(of: argument)
        case "LinkingObjects": .backlinks(origin: argument)
        case _ where Self.containers.contains(name): .collection
        case _ where Self.numbers.contains(name): .number
        case _ where Self.scalars.contains(name): .scalar
        case _ where Self.bridged.contains(name): .bridged(to: String(name.dropFirst(2)))
        default: Self.unsupported.contains(name) ? .unsupported : .unknown
        }
    }

    private func type(of value: ExprSyntax) -> ValueType {
        switch value.as(ExprSyntaxEnum.self) {
        case .integerLiteralExpr, .booleanLiteralExpr: return ValueType(.number)
        case .floatLiteralExpr: return ValueType(.number, named: "Double")
        case .stringLiteralExpr: return ValueType(.scalar)
        case .arrayExpr, .dictionaryExpr, .closureExpr: return ValueType(.unsupported)
        case .prefixOperatorExpr(let operation): return type(of: operation.expression)
        case .sequenceExpr(let sequence): if let cast = sequence.cast, cast.isCertain { return type(cast.type) }
        case .memberAccessExpr(let member): if let type = type(ofMember: member) { return type }
        case .functionCallExpr(let call): if let type = type(ofCall: call) { return type }
        default: break
        }
        return ValueType(mayMakeContainer(value) ? .doubtful : .unknown)
    }

    private func type(ofMember member: MemberAccessExprSyntax) -> ValueType? {
        let name = member.declName.baseName.name
        if ["uuidString", "stringValue"].contains(name) { return ValueType(.scalar) }
        if name.hasPrefix("timeIntervalSince") { return ValueType(.number, named: "Double") }
        guard let path = member.base?.path else { return nil }
        if let owner = models.project.type(named: path, at: place) {
            return owner.cases.contains { $0.name.name == name } ? ValueType(kind(of: owner)) : nil
        }
        // Such as `Date.distantPast` and `Int.max`.
        let isValue = path.count == 1 && (Self.numbers.contains(path[0]) || Self.scalars.contains(path[0]))
        return isValue ? ValueType(kind(named: path[0], argument: nil), named: path[0]) : nil
    }

    private func type(ofCall call: FunctionCallExprSyntax) -> ValueType? {
        guard let written = call.constructedType else { return nil }
        if written.path == ["ObjectId", "generate"] { return ValueType(.scalar) }
        let type = type(written)
        switch type.kind {
        case .unknown: return nil
        case .box(nil):
            let literals: [SyntaxKind: String] = [
                .integerLiteralExpr: "Int?", .floatLiteralExpr: "Double?", .booleanLiteralExpr: "Bool?",
            ]
            let content = call.arguments.first.flatMap { literals[$0.expression.kind] }
            return ValueType(.box(of: content), named: content.map { String($0.dropLast()) })
        default: return type
        }
    }

    /// Whether the expression names a collection or a box, or something that is declared with one.
    private func mayMakeContainer(_ value: ExprSyntax) -> Bool {
        func namesContainer(_ node: some SyntaxProtocol) -> Bool {
            node.words.contains { TypeSyntax(parsing: $0).map { type($0).isContainer } ?? false }
        }
        let name = (value.as(FunctionCallExprSyntax.self)?.calledExpression ?? value).lastName
        return namesContainer(value)
            || (name.flatMap { models.project.declarations[$0] } ?? []).contains { source in
                source.node.as(FunctionDeclSyntax.self)?.signature.returnClause.map(namesContainer)
                    ?? source.node.as(VariableDeclSyntax.self)?.bindings.contains {
                        $0.isComputed && $0.typeAnnotation.map(namesContainer) == true
                    } ?? false
            }
    }
}

extension FunctionCallExprSyntax {
    /// What is called, read as a type.
    var constructedType: TypeSyntax? { callee.flatMap { TypeSyntax(parsing: $0.trimmedDescription) } }
}
