internal import CLMDB

/// Asks the processor to start loading memory that will soon be read. Any address is safe.
@inline(__always)
func prefetch(_ address: UnsafeRawPointer?) {
    objectdb_prefetch(address)
}
