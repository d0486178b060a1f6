extension Range<Int> {
    /// The first number that fails `isBefore`, as all later ones must, or else the end. It costs O(log n).
    @inline(__always)
    func partitionPoint(where isBefore: (Int) -> Bool) -> Int {
        var low = lowerBound
        var high = upperBound
        while low < high {
            let middle = (low + high) / 2
            if isBefore(middle) { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
