/// The way from an element to the values that a query compares, sorts or adds up. With no steps it is the element.
package struct PropertyPath: Hashable, Sendable {
    package enum Step: Hashable, Sendable {
        /// A property by its name in the model, which may be a named list of backlinks.
        case property(String)
        /// `@links.Class.property`: the objects that link here through that property.
        case backlinks(className: String, property: String)
        /// `@links` alone, before `@count`: every object that links here.
        case allBacklinks
        /// `@count`
        case count
        /// `@min` and its kin. The steps after it lead from each element to the value that is aggregated.
        case aggregate(Aggregate)
        /// `@allKeys`
        case keys
        /// `@allValues`
        case values
        /// `['key']`
        case key(String)
        /// `[0]`. A negative index counts from the end.
        case index(Int)
        /// `[*]`: every element of a collection nested in a value of any type.
        case everyElement
    }

    /// The subquery variable that the path starts from, or nil for the element being tested.
    package var variable: String?
    package var steps: [Step]
    /// Whether its start is left open: a predicate string wrote it in a subquery, with no variable or `SELF`.
    var isUnanchored: Bool = false

    package init(_ steps: [Step] = [], from variable: String? = nil) {
        self.variable = variable
        self.steps = steps
    }

    /// A path of property names, such as `"owner.name"`. `"self"` is the element itself.
    package init(dotted path: String) {
        let names = path.split(separator: ".", omittingEmptySubsequences: false)
        self.init(path == "self" ? [] : names.map { Step.property(String($0)) })
    }
}

package enum Aggregate: Hashable, Sendable {
    case min, max, sum, average
}
