/// How the sections of a collection differ from what they were.
package struct SectionChanges {
    package typealias Place = (section: Int, item: Int)
    /// A section's identity, and the ascending indices of its elements in the whole collection.
    package typealias Section<ID> = (id: ID, indices: [Int])

    package private(set) var deletedSections: [Int] = []
    package private(set) var insertedSections: [Int] = []
    /// Old places, but not those in deleted sections.
    package private(set) var deletions: [Place] = []
    /// New places, those in inserted sections included.
    package private(set) var insertions: [Place] = []
    /// Old places.
    package private(set) var modifications: [Place] = []

    /// A section that changes places with others is deleted and inserted. It costs O(n).
    /// - Parameter changes: What happened to the whole collection.
    package init<ID: Hashable>(from old: [Section<ID>], to new: [Section<ID>], after changes: CollectionChanges) {
        let oldSections = Dictionary(zip(old.map(\.id), 0...)) { first, _ in first }
        let origins = new.map { oldSections[$0.id] }
        let sectionStays = longestAscendingRun(in: origins)
        let removed = changes.deletions
        let added = changes.insertions
        let isRemoved = Set(removed)
        let isModified = Set(changes.modifications)
        // For each element that did not move, by its new index: the old index and place.
        var survivors: [Int: (index: Int, place: Place)] = [:]
        let oldPlaces: [(index: Int, place: Place)] = old.enumerated().flatMap { section, contents in
            contents.indices.enumerated().map { ($1, (section, $0)) }
        }
        let unmoved = oldPlaces.filter { !isRemoved.contains($0.index) }
            .sorted { $0.index < $1.index }
        for (index, element) in zip(unmoved.map(\.index).shifted(across: removed, and: added), unmoved) {
            survivors[index] = element
        }

        var kept: Set<Int> = []
        for (section, contents) in new.enumerated() {
            if !sectionStays[section] { insertedSections.append(section) }
            for (item, index) in contents.indices.enumerated() {
                guard sectionStays[section], let before = survivors[index], before.place.section == origins[section]
                else {
                    insertions.append((section, item))
                    continue
                }
                kept.insert(before.index)
                if isModified.contains(before.index) { modifications.append(before.place) }
            }
        }
        let keptSections = Set(zip(origins, sectionStays).compactMap { $1 ? $0 : nil })
        deletedSections = old.indices.filter { !keptSections.contains($0) }
        deletions = oldPlaces.filter { keptSections.contains($0.place.section) && !kept.contains($0.index) }
            .map(\.place)
    }

    package var isEmpty: Bool {
        deletedSections.isEmpty && deletions.isEmpty && insertions.isEmpty && modifications.isEmpty
    }

    /// Leaves only what concerns one section, given its indices before and after.
    package mutating func keep(oldSection: Int?, newSection: Int?) {
        deletedSections.removeAll { $0 != oldSection }
        insertedSections.removeAll { $0 != newSection }
        deletions.removeAll { $0.section != oldSection }
        insertions.removeAll { $0.section != newSection }
        modifications.removeAll { $0.section != oldSection }
    }
}
