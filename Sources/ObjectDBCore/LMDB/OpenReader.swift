/// A read that some process has open, and which keeps the pages of its version from being reused.
package struct OpenReader: Hashable {
    package let process: Int32
    package let version: UInt64
}
