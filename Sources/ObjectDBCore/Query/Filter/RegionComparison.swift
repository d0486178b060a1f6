/// A test of whether the places at the end of a path lie in a region.
final class RegionComparison {
    let route: Route
    private let region: Region
    private let quantifier: Comparison.Quantifier
    private let kind: Column
    private let coordinates: Column

    /// Nil unless the path leads to embedded objects that have the members of a place.
    init?(_ route: Route, in region: Region, quantifier: Comparison.Quantifier) {
        guard let table = route.type.table, table.isEmbedded, let kind = table.placeColumn(Region.kindName),
            let coordinates = table.placeColumn(Region.coordinatesName), kind.type.value == .string,
            !kind.type.isCollection, coordinates.type.value == .double, coordinates.type.shape == .list
        else { return nil }
        self.route = route
        self.region = region
        self.quantifier = quantifier
        self.kind = kind
        self.coordinates = coordinates
    }

    func holds(in scope: Scope) -> Bool {
        quantifier.holds(for: route.values(in: scope, keepsRepeats: false)) { value in
            guard let row = value.target?.key, route.meter.spend(region.edgeCount) else { return false }
            let numbers = coordinates.collection(at: row)
            return numbers.count >= 2
                && region.contains(kind: kind.value(at: row), coordinates: [numbers[0], numbers[1]])
        }
    }
}

extension Table {
    /// A model may have the name in the file, in its own code, or in both.
    fileprivate func placeColumn(_ name: String) -> Column? {
        column(storedAs: name) ?? columns.first { $0.name == name }
    }
}
