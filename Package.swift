// swift-tools-version: 6.2
import PackageDescription

// Exclusivity checks cost more than the rest of a property read. Debug builds, and so the tests, keep them.
let hotPathSettings: [SwiftSetting] = [.unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))]

let package: Package = Package(
    name: "ObjectDB",
    products: [
        .library(name: "ObjectDB", targets: ["ObjectDB"]),
        .library(name: "ObjectDBDiffing", targets: ["ObjectDBDiffing"]),
        .library(name: "RealmSwift", targets: ["RealmSwift"]),
    ],
    targets: [
        .systemLibrary(name: "CLMDB", providers: [.apt(["liblmdb-dev"])]),
        .systemLibrary(name: "CRuntime"),
        .target(name: "ObjectDBCore", dependencies: ["CLMDB", "ObjectDBFoundation"], swiftSettings: hotPathSettings),
        .target(name: "ObjectDBFoundation"),
        .target(name: "ObjectDBDiffing", dependencies: ["ObjectDBFoundation"]),
        .target(
            name: "ObjectDB", dependencies: ["CRuntime", "ObjectDBCore", "ObjectDBDiffing", "ObjectDBFoundation"],
            swiftSettings: hotPathSettings),
        .target(name: "RealmSwift", dependencies: ["ObjectDB"]),

        .executableTarget(
            name: "folders", dependencies: ["RealmSwift"], path: "Examples/Folders", packageAccess: false),

        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .testTarget(name: "DocumentationTests", dependencies: ["RealmSwift", "TestSupport"]),
        .testTarget(name: "FoldersTests", dependencies: ["RealmSwift", "TestSupport"]),
        .testTarget(
            name: "RealmSwiftTests", dependencies: ["RealmSwift", "TestSupport"],
            swiftSettings: [.swiftLanguageMode(.v5)]),
        .testTarget(name: "ObjectDBCoreTests", dependencies: ["ObjectDBCore", "TestSupport"]),
        .testTarget(name: "ObjectDBDiffingTests", dependencies: ["ObjectDBDiffing", "TestSupport"]),
        .testTarget(name: "ObjectDBTests", dependencies: ["ObjectDB", "TestSupport"]),
    ]
)
