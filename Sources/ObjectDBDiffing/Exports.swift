// The API speaks in index paths, with their `section` and `item`.
@_exported import Foundation
@_exported import ObjectDBFoundation
