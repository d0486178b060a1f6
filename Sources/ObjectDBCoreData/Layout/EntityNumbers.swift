import ObjectDBCore

/// The numbers by which a store's rows and columns name the entities of a model.
struct EntityNumbers {
    private let model: StoreModel
    private var numbers: [String: Int64]

    /// It throws unless the model has every entity that has rows, and each where the store's hierarchy has it.
    init(of model: StoreModel, in store: CoreDataStore) throws(DatabaseError) {
        self.model = model
        let records = store.entityRecords
        numbers = Dictionary(records.filter { model[$0.name] != nil }.map { ($0.name, $0.number) }) { $1 }
        // A migration may rename an entity and leave its record alone. Then its place among the others has to tell.
        if numbers.count < model.entities.count, records.count == model.entities.count {
            let counted = Dictionary(
                uniqueKeysWithValues: zip(Self.ordered(under: nil, in: model), records.map(\.number)))
            if numbers.allSatisfy({ counted[$0] == $1 }) { numbers = counted }
        }
        for entity in model.entities {
            guard let record = records.first(where: { $0.number == numbers[entity.name] }) else {
                throw store.mismatch("it has no number for the entity '\(entity.name)'")
            }
            guard record.superentity == entity.superentity.map({ self[$0] }) ?? 0 else {
                throw store.mismatch("'\(entity.name)' has another superclass there")
            }
        }
        let known = Set(numbers.values)
        for record in records where !known.contains(record.number) {
            let chain = sequence(first: record) { child in records.first { $0.number == child.superentity } }
            let table = Array(chain.prefix(StoreModel.depthLimit)).last?.name.storeName ?? ""
            if try store.columns(of: table) != nil,
                try store.database.hasRows(in: "\(table.quoted) WHERE Z_ENT = \(record.number)")
            {
                throw store.mismatch("it has objects of '\(record.name)', and the model has no such class")
            }
        }
    }

    subscript(entity: String) -> Int64 { numbers[entity] ?? 0 }

    /// What to select from for the rows of an entity and those that inherit from it. It ends in a condition.
    func rows(of entity: String) -> String {
        let family = model.family(of: entity).map { String(self[$0.name]) }.joined(separator: ", ")
        return "\(model.table(of: entity).quoted) NOT INDEXED WHERE Z_ENT IN (\(family))"
    }

    /// Entities are numbered alphabetically, each followed by those that inherit from it.
    private static func ordered(under parent: String?, in model: StoreModel) -> [String] {
        model.entities.filter { $0.superentity == parent }.map(\.name).sorted { $0.lowercased() < $1.lowercased() }
            .flatMap { [$0] + ordered(under: $0, in: model) }
    }
}
