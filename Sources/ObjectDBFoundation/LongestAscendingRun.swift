/// Flags the members of a longest increasing subsequence, skipping nils, in O(*n* log *n*).
///
/// Given the old positions of some elements in their new order, those are the most that need not move.
package func longestAscendingRun(in values: [Int?]) -> [Bool] {
    // For each length, the lowest value in which a run of that length ends, and the index of that value.
    var lastValues: [Int] = []
    var lastIndices: [Int] = []
    var predecessors = Array(repeating: -1, count: values.count)
    for case (let index, let value?) in values.enumerated() {
        let length = countOfValues(below: value, in: lastValues)
        if length > 0 { predecessors[index] = lastIndices[length - 1] }
        if length == lastValues.count {
            lastValues.append(value)
            lastIndices.append(index)
        } else {
            (lastValues[length], lastIndices[length]) = (value, index)
        }
    }

    var isMember = Array(repeating: false, count: values.count)
    var index = lastIndices.last ?? -1
    while index >= 0 {
        isMember[index] = true
        index = predecessors[index]
    }
    return isMember
}

private func countOfValues(below limit: Int, in ascending: [Int]) -> Int {
    // Most changes leave most things in order.
    guard let last = ascending.last, last >= limit else { return ascending.count }
    var low = 0
    var high = ascending.count - 1
    while low < high {
        let middle = (low + high) / 2
        if ascending[middle] < limit { low = middle + 1 } else { high = middle }
    }
    return low
}
