#if CoreDataImport
    internal import ObjectDBCoreData
    import ObjectDBCore

    /// How SwiftData spreads the values of a Swift type over columns, and how to put them together again.
    ///
    /// It goes by the names of a struct's fields and an enum's cases, as SwiftData does, and not by their `CodingKeys`.
    struct ValueForm {
        private enum Shape {
            /// One column, which has the value as the codec stores it.
            case plain(AnyCodec, StoreAttribute.Kind)
            /// One blob, which has a collection or what a transformer wrote.
            case blob(AnyCodec)
            case cases([(name: String, value: Any)])
            case fields([(name: String, form: ValueForm)], make: ([Any?]) -> Any?)
        }

        private let shape: Shape
        private let isOptional: Bool

        /// - Parameter codec: The type's, if it is that of a property.
        init(of declared: Any.Type, codec: AnyCodec? = nil) throws(Misfit) {
            let type = (declared as? any AnyOptional.Type)?.wrappedType ?? declared
            isOptional = type != declared
            func shape<T>(of type: T.Type) -> Result<Shape, Misfit> {
                Result { () throws(Misfit) in
                    try Self.shape(of: type, codec: codec ?? .make(for: type, transformer: nil))
                }
            }
            self.shape = try _openExistential(type, do: shape).get()
        }

        private static func shape<T>(of type: T.Type, codec: AnyCodec?) throws(Misfit) -> Shape {
            let kind = Reflection.kind(of: type)
            if let codec {
                if codec.kind == .encoded {
                    if codec.columnType.format != .json || type is any Emptiable.Type { return .blob(codec) }
                } else if type is any Primitive.Type || kind == .enum {
                    return .plain(codec, StoreAttribute.Kind(codec.columnType))
                }
            }
            if type == CGFloat.self {
                // On Linux it is a struct around a Double.
                let codec = Codec<CGFloat>(.primitive, ColumnType(.double)) {
                    .double($0.native)
                } decode: {
                    Double(stored: $0).map { CGFloat($0) }
                }
                return .plain(codec, .double)
            }
            if kind == .enum, !(type is any RawRepresentable.Type), let cases = Reflection.cases(of: type) {
                return .cases(cases.map { ($0.name, $0.value) })
            }
            guard kind == .struct, let fields = Reflection.fields(of: type) else {
                let what = kind == .enum ? "an enum with associated values" : "a type like it"
                throw Misfit("it holds a \(type), and it is not known how SwiftData lays out \(what)")
            }
            guard !Reflection.lacksMetadata(type), !fields.contains(where: \.name.isEmpty) else {
                throw Misfit(String(Reflection.complaint(about: type).dropLast()))
            }
            let forms = try fields.map { field throws(Misfit) in (field.name, try ValueForm(of: field.type)) }
            return .fields(forms) { Reflection.makeStruct(type, fields: fields, values: $0) }
        }

        /// What SwiftData makes of a property or a field of this form.
        func attribute(named name: String) -> StoreAttribute {
            switch shape {
            case .plain(_, let kind): StoreAttribute(name: name, kind: kind)
            case .blob: StoreAttribute(name: name, kind: .transformable)
            case .cases(let cases):
                StoreAttribute(
                    name: name, kind: .composite, elements: cases.map { StoreAttribute(name: $0.name, kind: .string) })
            case .fields(let fields, _):
                StoreAttribute(name: name, kind: .composite, elements: fields.map { $0.form.attribute(named: $0.name) })
            }
        }

        /// Whether the attribute that a store has is of just this form, and not of one that has gained parts since.
        /// - Throws: If this form cannot hold all that the attribute can.
        func isExactly(_ written: StoreAttribute) throws(Misfit) -> Bool {
            let own = attribute(named: written.name)
            guard own.kind == .composite else {
                // The one part of a raw value may have kept a former name.
                let leaf = written.elements.count == 1 ? written.elements[0] : written
                guard (leaf.kind == .uuid) == (own.kind == .uuid), leaf.kind.declaredType == own.kind.declaredType
                else {
                    throw Misfit(
                        "it is \(leaf.kind) (\(leaf.kind.declaredType)) there, and \(own.kind) (\(own.kind.declaredType)) in the model"
                    )
                }
                return leaf.kind.valueType == own.kind.valueType
            }
            let parts = written.kind == .composite ? written.elements : [written]
            var isExact = parts.count == own.elements.count
            for part in parts {
                guard own.elements.contains(where: { $0.name == part.name }) else {
                    throw Misfit("its type has no field or case for '\(part.name)'")
                }
                if case .fields(let fields, _) = shape, let form = fields.first(where: { $0.name == part.name })?.form {
                    isExact = try form.isExactly(part) && isExact
                }
            }
            return isExact
        }

        /// The stored form of a property's field, or null if all of that is null and stands for no value.
        /// - Parameter makeDefault: Gives the value whose fields stand in for required ones that the store lacks.
        func stored(_ field: StoreField, codec: AnyCodec, makeDefault: () -> Any? = { nil }) throws -> Value {
            switch shape {
            case .plain(let own, _) where own.columnType.value == codec.columnType.value:
                guard let value = field.onlyValue, let converted = value.converted(to: codec.columnType.value) else {
                    throw Misfit("\(codec.typeName) cannot hold \(field.onlyValue ?? .null)")
                }
                return converted
            case .blob:
                guard !field.isNull else { return .null }
                guard case .data(let blob)? = field.onlyValue else { throw Misfit("it holds no data") }
                guard codec.columnType.format != .json else {
                    return try CollectionBlob.json(of: blob).map(Value.string) ?? .null
                }
                if !codec.isAvailable() || (try? codec.decode(any: .data(blob))) != nil { return .data(blob) }
                // The transformer that stands in for Foundation's own reads JSON.
                return try CollectionBlob.json(of: blob).map { .data(Data($0.utf8)) } ?? .null
            case .plain, .cases, .fields:
                let value =
                    field.isNull
                    ? try? value(field, makeDefault: makeDefault) : try value(field, makeDefault: makeDefault)
                return try value.flatMap { try codec.encode(any: $0) } ?? .null
            }
        }

        /// Nil only for a type that is optional.
        private func value(_ field: StoreField, makeDefault: () -> Any?) throws -> Any? {
            if isOptional, field.isNull { return nil }
            switch shape {
            case .plain(let codec, _), .blob(let codec):
                let stored = try stored(field, codec: codec)
                if isOptional, stored.isNull { return nil }
                guard let value = try stored.isNull ? nil : codec.decode(any: stored) else {
                    throw Misfit("\(codec.typeName) cannot hold \(stored)")
                }
                return value
            case .cases(let cases):
                let name = field.caseName ?? field.onlyValue.flatMap(String.init(stored:))
                guard let found = cases.first(where: { $0.name == name }) else {
                    throw Misfit("it is not one case of its enum")
                }
                return found.value
            case .fields(let fields, let make):
                // A struct whose one field has the name of its property looks like a plain value.
                let parts =
                    if case .parts(let parts) = field { parts } else {
                        fields.prefix(1).map { (name: $0.name, field: field) }
                    }
                let values = try fields.map { name, form in
                    func fallback() -> Any? {
                        makeDefault().flatMap(unwrap).flatMap { Mirror(reflecting: $0).descendant(name) }
                    }
                    let part = parts.first { $0.name == name }?.field
                    if part == nil, !form.isOptional, let value = fallback() { return value as Any? }
                    do {
                        return try form.value(part ?? .value(.null), makeDefault: fallback)
                    } catch {
                        throw Misfit("in '\(name)', \(error)")
                    }
                }
                guard let value = make(values) else { throw Misfit("its struct cannot be made") }
                return value
            }
        }
    }

    extension StoreAttribute.Kind {
        fileprivate init(_ type: ColumnType) {
            self =
                switch type.value {
                case .int: .int64
                case .decimal: type.format == .unsigned ? .int64 : .decimal
                case .bool: .bool
                case .float: .float
                case .double: .double
                case .date: .date
                case .uuid: .uuid
                case .string: .string
                case .data, .objectId, .link, .any: .data
                }
        }
    }
#endif
