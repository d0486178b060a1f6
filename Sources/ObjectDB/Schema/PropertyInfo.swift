import ObjectDBCore

/// A stored property, or a list of backlinks.
struct PropertyInfo: Sendable {
    let name: String
    /// The column's name in the file. For backlinks, that of the link that they follow backwards.
    let columnName: String
    /// For backlinks, a list of the class that links here.
    let type: ColumnType
    /// The class that links lead to, by the name that the program uses.
    let targetName: String?
    let targetType: ObjectBase.Type?
    let isBacklinks: Bool
    let options: PropertyOptions
    /// The type of the value or its elements, if that may be unable to read all that the column can hold.
    private(set) var narrowType: (any _Persistable.Type)?

    /// Whether the value is a single cell that leads nowhere, and so can be written along with its row.
    var isPlain: Bool { type.isPlain }

    init(slot: PropertySlot, sample: ObjectBase) {
        let owner = Swift.type(of: sample)
        let declared = slot.valueType._type
        var type = declared.column
        type.target = declared.objectType?.storedName
        if declared.isCustom, type.value == .link, type.shape == .single || type.shape == .map {
            type.isOptional = true
        }
        let isNamedKey = (owner as? Object.Type)?.primaryKey() == slot.name

        name = slot.name
        self.type = type
        targetName = declared.objectType?.className()
        targetType = declared.objectType
        isBacklinks = declared.isBacklinks
        options = slot.options(in: sample).union(isNamedKey ? .primaryKey : [])
        if isBacklinks {
            let origin = (slot.unmanagedValue(in: sample) as? any BacklinksDeclaration)?.originProperty ?? ""
            columnName = declared.objectType?.columnName(of: origin) ?? origin
        } else {
            columnName = owner.columnName(of: slot.name)
        }
        if !type.canHoldLinks, slot.valueType != type.dynamicType { narrowType = declared.element ?? slot.valueType }
    }

    init(column: Column) {
        let kinds = column.table.schema.indexes.filter { $0.columns == [column.id] }.map(\.kind)
        name = column.propertyName
        columnName = column.schema.name.unqualified(by: column.schema.owner)
        type = column.type
        targetName = column.targetClass?.name
        targetType = nil
        isBacklinks = false
        options = [
            kinds.contains(.primaryKey) ? .primaryKey : kinds.contains { $0 != .text } ? .indexed : [],
            kinds.contains(.text) ? .fullText : [],
        ]
    }

    init(name: String, backlinksOf origin: Column) {
        self.name = name
        columnName = origin.schema.name.unqualified(by: origin.schema.owner)
        type = ColumnType(.link, shape: .list, target: origin.declaringClass.storedName)
        targetName = origin.declaringClass.name
        targetType = nil
        isBacklinks = true
        options = []
    }
}
