import ObjectDBCore

extension ManagedCollection {
    /// A frozen collection's query, made again in one of its Realm's lanes. Only that lane's reader may use it.
    final class Twin {
        let selection: Selection
        let stored: StoredCollection?
        private(set) lazy var matches: Matches = selection.evaluate()

        fileprivate init(_ selection: Selection, isWhole: Bool) {
            self.selection = selection
            stored = if isWhole, case .collection(let collection) = selection.source { collection } else { nil }
        }
    }

    /// One for each lane.
    final class Twins {
        fileprivate let all: LazyReferences<Twin> = LazyReferences(count: FrozenLanes.count)
    }

    /// Reads a frozen collection without waiting for its Realm's other readers.
    /// - Returns: Nil if the caller has to go through ``read(_:)``.
    @inline(__always)
    func readInLane<Result>(_ body: (Twin, FrozenLanes.Lane) -> Result?) -> Result? {
        realm.readInLane { lane in body(twin(in: lane), lane) }
    }

    private func twin(in lane: FrozenLanes.Lane) -> Twin {
        (twins.load() ?? twins.storeIfNil(Twins())).all.object(at: lane.number) {
            do throws(DatabaseError) {
                return Twin(try selection.recipe.make(in: lane.catalog), isWhole: isWhole)
            } catch {
                trap("\(subject) does not fit the schema that it was made for. \(error.message)")
            }
        }
    }
}
