extension Range<Int> {
    /// The first number that fails `isBefore`, as all later ones must, or else the end. It costs O(log n).
    @inline(__always)
    package func partitionPoint(where isBefore: (Int) -> Bool) -> Int {
        var low = lowerBound
        var high = upperBound
        while low < high {
            let middle = (low + high) / 2
            if isBefore(middle) { low = middle + 1 } else { high = middle }
        }
        return low
    }

    /// The same number as ``partitionPoint(where:)`` gives, in O(log d) for one that is d from the start.
    @inline(__always)
    func nearPartitionPoint(where isBefore: (Int) -> Bool) -> Int {
        var low = lowerBound
        var step = 2
        while low + step <= upperBound, isBefore(low + step - 1) {
            low += step
            step *= 2
        }
        return (low..<Swift.min(low + step - 1, upperBound)).partitionPoint(where: isBefore)
    }
}
