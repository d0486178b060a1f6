// Apps written for Realm rely on its import to bring Foundation along.
@_exported import Foundation
@_exported import ObjectDBDiffing
@_exported import ObjectDBFoundation
