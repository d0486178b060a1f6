@_exported import ObjectDB
