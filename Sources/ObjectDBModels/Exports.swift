@_exported import Foundation
@_exported import ObjectDBFoundation
@_exported import Observation
