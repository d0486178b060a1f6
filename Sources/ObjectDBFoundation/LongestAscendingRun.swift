/// Flags the members of a longest increasing subsequence, skipping nils, in O(*n* log *n*).
///
/// Given the old positions of some elements in their new order, those are the most that need not move.
package func longestAscendingRun(in values: [Int?]) -> [Bool] {
    // For each length, the lowest value in which a run of that length ends, and the index of that value.
    var lastValues: [Int] = []
    var lastIndices: [Int] = []
    var predecessors: [Int] = Array(repeating: -1, count: values.count)
    for case (let index, let value?) in values.enumerated() {
        let length: Int = countOfValues(below: value, in: lastValues)
        if length > 0 { predecessors[index] = lastIndices[length - 1] }
        if length == lastValues.count {
            lastValues.append(value)
            lastIndices.append(index)
        } else {
            (lastValues[length], lastIndices[length]) = (value, index)
        }
    }

    var isMember: [Bool] = Array(repeating: false, count: values.count)
    var index: Int = lastIndices.last ?? -1
    while index >= 0 {
        isMember[index] = true
        index = predecessors[index]
    }
    return isMember
}

private func countOfValues(below limit: Int, in ascending: [Int]) -> Int {
    // Most changes leave most things in order.
    guard let last: Int = ascending.last, last >= limit else { return ascending.count }
    var (low, high): (Int, Int) = (0, ascending.count - 1)
    while low < high {
        let middle: Int = (low + high) / 2
        if ascending[middle] < limit { low = middle + 1 } else { high = middle }
    }
    return low
}
