extension Selection {
    /// The most steps that a filter from an untrusted source may take for one element.
    package static let untrustedStepLimit: Int = 1_000_000

    /// The answer as the session stands, its open write included. Little is read until the answer is.
    package func evaluate() -> Matches {
        Matches(answer(to: stages), to: self)
    }

    /// Skips nil and NaN. With no values the sum is zero and the others are nil.
    ///
    /// A minimum or maximum has the values' type. Sums of floats, and averages of all but decimals, are doubles. It
    /// throws if the values have no such aggregate, or if a sum of integers does not fit in 64 bits.
    package func aggregate(_ kind: Aggregate, of path: PropertyPath) throws(DatabaseError) -> Value {
        let aggregation = try Aggregation(kind, of: path, over: elementType, in: catalog)
        let route = aggregation.route
        var accumulator = Accumulator(kind, of: route.type.value)
        let answer = unorderedAnswer()
        if let rows = answer as? TableRows, let column = route.directColumn,
            column.type.value.isStoredAsWord
        {
            rows.forEachChunk { accumulator.add($0.slots, inChunk: $0.number, of: column) }
        } else {
            for element in IteratorSequence(answer.snapshot()) {
                for value in route.values(in: Scope(element: element)) { accumulator.add(value) }
            }
        }
        return try aggregation.result(of: accumulator)
    }

    /// The answer, for a question that does not depend on its order.
    func unorderedAnswer() -> any Answer { answer(to: stagesWithoutFinalSort) }

    /// This selection, after trying its last filter on each element as the session stands.
    ///
    /// It uses no index for that filter, so the verdict holds for whatever plan later runs it.
    /// - Throws: If some element takes more than `limit` steps.
    @_optimize(size)
    package func checkingWork(limit: Int = untrustedStepLimit) throws(DatabaseError) -> Selection {
        guard let filter = stages.last?.filters.last, !filter.isSimple else { return self }
        let base = answer(to: stagesBeforeLastFilter)
        for (index, element) in IteratorSequence(base.snapshot()).enumerated() {
            let key = key(at: index, in: base)
            if filter.meter.finishes(within: limit, { _ = filter.matches(element, key: key) }) { continue }
            throw DatabaseError(
                .invalidQuery,
                "Cannot filter '\(elementType.name)': untrusted text may take at most \(limit) steps of work "
                    + "for each row, and this takes more. Go through fewer collections, or use shorter patterns.")
        }
        return self
    }

    /// How the query would run on the data as it is now, a step to a line.
    package func explain() -> String {
        var lines: [String] = []
        _ = answer(to: stages) { lines.append($0()) }
        return lines.joined(separator: "\n")
    }

    private func answer(to stages: [Stage], note: (() -> String) -> Void = { _ in }) -> any Answer {
        var answer = sourceAnswer(filters: stages[0].filters)
        note { describeSource(answer) }
        for (position, stage) in stages.enumerated() {
            if !stage.filters.isEmpty, position > 0 || !(answer is TableRows) {
                answer = filtering(answer, by: stage.filters)
                note { "Test each element" }
            }
            for arrangement in stage.arrangements {
                answer = arranging(answer, by: arrangement)
                note { Self.describe(arrangement, giving: answer) }
            }
            if let window = stage.window {
                answer = Window(window, of: answer)
                note { "Keep at most \(window.count), after skipping \(window.lowerBound)" }
            }
        }
        return answer
    }

    /// A table applies the filters itself.
    private func sourceAnswer(filters: [Filter]) -> any Answer {
        switch source {
        case .table(let table): TableRows(table, filters: filters)
        case .collection(let collection) where collection.isValid: WholeCollection(collection)
        case .collection: ValueList([])
        case .backlinks(let column, let target): LinkingRows(through: column, to: target)
        }
    }

    private func filtering(_ base: any Answer, by filters: [Filter]) -> any Answer {
        Subsequence(of: base) { element, index in
            let key = key(at: index, in: base)
            return filters.allSatisfy { $0.matches(element, key: key) }
        }
    }

    /// The key of an element if the source is a map, and otherwise null.
    private func key(at index: Int, in answer: any Answer) -> Value {
        guard case .collection(let map) = source, map.column.type.shape == .map else { return .null }
        return answer.sourcePosition(at: index).map(map.key(at:)) ?? .null
    }

    @inline(never)
    private func arranging(_ base: any Answer, by arrangement: Stage.Arrangement) -> any Answer {
        switch (arrangement, base as? TableRows) {
        case (.sort(let ordering), let rows?): SortedRows(rows, by: ordering)
        case (.sort(let ordering), nil): SortedElements(base, by: ordering)
        case (.distinct(let ordering), _): Subsequence(of: base, distinctBy: ordering)
        }
    }

    private func describeSource(_ answer: any Answer) -> String {
        switch source {
        case .collection(let collection): return "Read \(collection.column.qualifiedName)"
        case .backlinks(let column, _): return "Read the backlinks of \(column.qualifiedName)"
        case .table:
            guard let rows = answer as? TableRows, let plan = rows.plan else { return "Scan \(elementType.name)" }
            let count = Set(plan.rows()).count
            let recheck = rows.planner.isWholeAnswer(plan) ? "" : ", and test each"
            return "Find \(count) \(count == 1 ? "row" : "rows") in \(plan.name)\(recheck)"
        }
    }

    private static func describe(_ arrangement: Stage.Arrangement, giving answer: any Answer) -> String {
        guard case .sort = arrangement else { return "Keep the first of each distinct key" }
        return (answer as? SortedRows)?.orderedLookup.map { "Sort, taking the first rows from \($0.name)" } ?? "Sort"
    }
}
