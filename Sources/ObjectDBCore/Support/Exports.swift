// Every file of the engine can call `trap`.
@_exported import ObjectDBFoundation
