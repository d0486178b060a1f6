/// Uninitialized places for values of one type, a fixed distance apart, such as one field of each tuple in a buffer.
package struct StridedMemory {
    private let first: UnsafeMutableRawPointer
    private let stride: Int

    package init(first: UnsafeMutableRawPointer, stride: Int) {
        self.first = first
        self.stride = stride
    }

    /// The caller sees to it that there is such a place, and that it is for a `Value`.
    @inline(__always)
    package func initialize<Value>(_ index: Int, to value: consuming Value) {
        (first + index &* stride).assumingMemoryBound(to: Value.self).initialize(to: value)
    }
}
