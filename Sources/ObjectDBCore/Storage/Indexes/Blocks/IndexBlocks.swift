/// The stored blocks of one index, in order. Each is known by its last entry, so one search finds where a key belongs.
protocol IndexBlocks: AnyObject {
    /// It is valid until the next search of these blocks, or the session's next change.
    typealias Stored = (lastEntry: Bytes, contents: Bytes)

    /// The first block that ends with `entry` or a later one.
    func block(atOrAfter entry: Bytes) -> Stored?
    /// The first block that ends with a later entry than `entry`.
    func block(after entry: Bytes) -> Stored?
    /// The last block that ends with an earlier entry than `entry`, or with nil the last of all.
    func block(before entry: Bytes?) -> Stored?
    /// Deletes the blocks that end with `deleted`, and then adds or overwrites others.
    func update(deleting deleted: [[UInt8]], storing blocks: [IndexBlockBuilder.Block])
}
