@_exported import ObjectDBModels
