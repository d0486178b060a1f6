// swift-tools-version: 6.3
import PackageDescription

// A package of its own, so that ObjectDB is measured as its users see it, and so that they never need SQLite.
let package: Package = Package(
    name: "Benchmarks",
    dependencies: [.package(name: "ObjectDB", path: "..", traits: ["Encryption"])],
    targets: [
        .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
        .executableTarget(
            name: "Benchmarks",
            dependencies: [
                "CSQLite", .product(name: "ObjectDB", package: "ObjectDB"),
                .product(name: "SwiftData", package: "ObjectDB"),
            ]),
    ]
)
