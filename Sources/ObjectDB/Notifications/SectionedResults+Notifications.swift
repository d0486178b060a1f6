import Foundation
import ObjectDBCore

/// What an observer of sectioned results, or of one section, is told.
public enum SectionedResultsChange<Collection> {
    /// The contents that later changes start from.
    case initial(Collection)
    /// The contents after a change, with old index paths for deletions and modifications, and new ones for insertions.
    ///
    /// The elements of a deleted section are not listed, and those of an inserted one are.
    case update(
        Collection, deletions: [IndexPath], insertions: [IndexPath], modifications: [IndexPath],
        sectionsToInsert: IndexSet, sectionsToDelete: IndexSet)
}

extension SectionedResults: SnapshotSource {
    public typealias _Observed = SectionElement

    /// The first contents, and then each change. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<SectionedResultsChange<Self>> {
        ChangeSequence(_changeSource(keyPaths: keyPaths))
    }

    public func _changeSource(keyPaths: [String]?) -> _ChangeSource<SectionedResultsChange<Self>> {
        sectioning.changeSource(keyPaths: keyPaths, of: nil) { SectionedResults($0) }
    }

    /// Lets a ``DiffableDataSource`` follow the results, with their keys as its sections.
    public func observeContents(_ receive: @escaping ([(Key, [SectionElement])], [SectionElement]) -> Void) -> AnyObject
    {
        Results<SectionElement>(sectioning.collection).observeContents { [sectioning] flat, modified in
            receive(sectioning.layout.sections.map { ($0.key, $0.positions.map { flat[0].1[$0] }) }, modified)
        }
    }
}

extension ResultsSection {
    public typealias _Observed = T

    /// The first contents, and then each change to this section. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<SectionedResultsChange<Self>> {
        ChangeSequence(_changeSource(keyPaths: keyPaths))
    }

    public func _changeSource(keyPaths: [String]?) -> _ChangeSource<SectionedResultsChange<Self>> {
        sectioning.changeSource(keyPaths: keyPaths, of: key._datum.identity) { [key] in
            ResultsSection(key: key, in: $0)
        }
    }
}

extension Sectioning {
    private typealias Outline = [SectionChanges.Section<_Datum.Identity>]

    private var outline: Outline { layout.sections.map { ($0.key._datum.identity, $0.positions) } }

    /// - Parameter section: The only section to report on, or nil for all.
    fileprivate func changeSource<Observed>(
        keyPaths: [String]?, of section: _Datum.Identity?, wrap: @escaping (Sectioning) -> Observed
    ) -> _ChangeSource<SectionedResultsChange<Observed>> {
        collection.changeSource(keyPaths: keyPaths) { [self] managed, observer in
            let sectioning: Sectioning = managed === collection ? self : moved(to: managed)
            let observed: Observed = wrap(sectioning)
            var known: (outline: Outline, version: UInt64)?
            var observation: Observation<SectionedResultsChange<Observed>> = Observation(observer: observer) {
                let event = observer.takeEvent()
                let version = managed.realm.session.version
                // A change that the key paths leave out can still put an element in another section.
                guard event != nil || keyPaths != nil && known.map({ $0.version != version }) == true else {
                    return nil
                }
                let new = sectioning.outline
                guard let old = exchange(&known, with: (new, version))?.outline else { return .initial(observed) }
                var changes = SectionChanges(from: old, to: new, after: event?.changes ?? CollectionChanges())
                if let section {
                    changes.keep(
                        oldSection: old.firstIndex { $0.id == section }, newSection: new.firstIndex { $0.id == section }
                    )
                }
                return changes.isEmpty ? nil : SectionedResultsChange(changes, of: observed)
            }
            observation.willHideCommit = {
                let outline = sectioning.outline
                return { known?.outline = outline }
            }
            return observation
        }
    }
}

extension SectionedResultsChange {
    fileprivate init(_ changes: SectionChanges, of collection: Collection) {
        func paths(_ places: [SectionChanges.Place]) -> [IndexPath] {
            places.map { IndexPath(item: $0.item, section: $0.section) }
        }
        self = .update(
            collection, deletions: paths(changes.deletions), insertions: paths(changes.insertions),
            modifications: paths(changes.modifications), sectionsToInsert: IndexSet(changes.insertedSections),
            sectionsToDelete: IndexSet(changes.deletedSections))
    }
}
