/// Runs `body` and returns its result.
///
/// Linux has no autoreleased objects, so there is nothing to drain. This exists so that shared code compiles.
@inlinable @_disfavoredOverload
public func autoreleasepool<Result, Failure: Error>(
    invoking body: () throws(Failure) -> Result
) throws(Failure) -> Result {
    try body()
}
