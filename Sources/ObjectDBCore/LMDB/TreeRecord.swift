/// LMDB's description of a tree, laid out as it is stored.
struct TreeRecord: BitwiseCopyable {
    private let padding: UInt32
    let flags: UInt16
    /// The number of levels, which is zero for an empty tree.
    let height: UInt16
    let branchPages: UInt64
    let leafPages: UInt64
    let overflowPages: UInt64
    let entries: UInt64
    let root: UInt64

    var pageCount: UInt64 { branchPages &+ leafPages &+ overflowPages }

    var isEmpty: Bool { height == 0 && root == .max && entries == 0 }

    /// How many nodes the root has, where the counts tell.
    var rootNodeCount: UInt64? {
        switch height {
        case 1: entries
        case 2: leafPages
        case 3: branchPages &- 1
        default: nil
        }
    }
}
