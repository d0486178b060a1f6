import Synchronization

/// A fixed number of objects, each made when it is first needed, by whichever thread gets there.
package struct LazyReferences<Object: AnyObject>: ~Copyable {
    private let places: UnsafeMutableBufferPointer<AtomicLazyReference<Object>>

    package init(count: Int) {
        places = .allocate(capacity: count)
        for position in 0..<count { places.initializeElement(at: position, to: AtomicLazyReference()) }
    }

    deinit {
        places.deinitialize().deallocate()
    }

    /// Those that have been made.
    package var existing: [Object] { places.indices.compactMap { places[$0].load() } }

    /// The object at `position`, which `make` supplies unless there is one.
    @inline(__always)
    package func object(at position: Int, making make: () -> Object) -> Object {
        places[position].load() ?? places[position].storeIfNil(make())
    }
}
