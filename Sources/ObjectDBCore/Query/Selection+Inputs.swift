extension Selection {
    /// The tables and columns whose changes can change a selection's answer.
    struct Inputs {
        /// The table whose rows are the source, or hold it.
        private let table: Table
        private var columns: [Column] = []
        private var isOpenEnded: Bool = false

        init(_ selection: Selection) {
            table = selection.source.table
            switch selection.source {
            case .table: break
            case .collection(let collection): columns = [collection.column]
            case .backlinks(let column, _): columns = [column]
            }
            for stage in selection.stages {
                for filter in stage.filters { add(filter.footprint) }
                for arrangement in stage.arrangements {
                    switch arrangement {
                    case .sort(let ordering), .distinct(let ordering): add(ordering.footprint)
                    }
                }
            }
        }

        /// A new row brings links without changing a column, so each column's table counts too.
        func haveChanged(since stamp: UInt64) -> Bool {
            isOpenEnded || table.catalog.store.resetStamp > stamp || table.changeStamp > stamp
                || columns.contains { $0.changeStamp > stamp || $0.table.changeStamp > stamp }
        }

        private mutating func add(_ footprint: Footprint) {
            isOpenEnded = isOpenEnded || footprint.isOpenEnded
            for member in footprint.paths.joined() {
                switch member {
                case .column(let column), .backlinks(let column):
                    if !columns.contains(where: { $0 === column }) { columns.append(column) }
                }
            }
        }
    }
}

extension Selection {
    /// The column of the elements that they are sorted by first, if they are.
    package var leadingSortColumn: Column? {
        guard case .sort(let ordering)? = stages.lazy.flatMap(\.arrangements).last else { return nil }
        return ordering.keys.first?.route.directColumn
    }
}
