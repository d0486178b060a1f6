// Taking an object out of an array, or out of an unowned property, retains it, and a retain costs more than reading or
// writing a value. The paths that run for every row borrow instead.

/// Passes `body` an object that someone else keeps alive until it returns.
@inlinable @inline(__always)
func borrow<Object: AnyObject, Result, Failure>(
    _ object: Unmanaged<Object>, _ body: (Object) throws(Failure) -> Result
) throws(Failure) -> Result {
    try object._withUnsafeGuaranteedRef { object in Swift.Result { () throws(Failure) in try body(object) } }.get()
}

/// Passes `body` a few elements, which lie on the stack and not in an array that would have to be allocated.
@inlinable @inline(__always)
package func withTemporaryElements<Element, Result, Failure>(
    count: Int, making element: (Int) -> Element, _ body: (Span<Element>) throws(Failure) -> Result
) throws(Failure) -> Result {
    try withUnsafeTemporaryAllocation(of: Element.self, capacity: count) { elements in
        for index in 0..<count { elements.initializeElement(at: index, to: element(index)) }
        defer { elements.deinitialize() }
        return Swift.Result { () throws(Failure) in try body(elements.span) }
    }.get()
}

extension Array where Element: AnyObject {
    /// Passes `body` each element with its position. `body` must not change the array.
    @inlinable @inline(__always)
    package func borrowEach<Failure>(_ body: (Element, Int) throws(Failure) -> Void) throws(Failure) {
        for position in indices {
            try borrow(.passUnretained(self[position])) { element throws(Failure) in try body(element, position) }
        }
    }
}
