/// The release that this code belongs to.
package enum Release {
    package static let version: String = "1.1.0"
}
