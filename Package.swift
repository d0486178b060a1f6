// swift-tools-version: 6.3
import CompilerPluginSupport
import Foundation
import PackageDescription

// Exclusivity checks cost more than the rest of a property read, and describing every variable to a debugger lengthens
// each user's build. Backtraces still have lines. Debug builds, and so the tests, keep both.
let releaseSettings: [SwiftSetting] = [
    .unsafeFlags(
        ["-enforce-exclusivity=unchecked", "-Xfrontend", "-gline-tables-only"], .when(configuration: .release))
]

/// The directory of the toolchain's own SwiftSyntax, which stands in for the swift-syntax package.
///
/// This manifest runs with a library of the same toolchain loaded. If it cannot be found, only the macros and
/// `objectdb-port` fail to build.
let syntaxDirectory: String? = FileHandle(forReadingAtPath: "/proc/self/maps").flatMap { maps in
    String(decoding: maps.readDataToEndOfFile(), as: UTF8.self).split(separator: "\n").lazy.compactMap { line in
        guard let start = line.firstIndex(of: "/"),
            let end = line.range(of: "/pm/ManifestAPI/")?.lowerBound
        else { return nil }
        return line[start..<end] + "/host"
    }.first
}
let syntaxSettings: [SwiftSetting]? = syntaxDirectory.map { [.unsafeFlags(["-I", $0])] }
let syntaxLinking: [LinkerSetting]? = syntaxDirectory.map {
    [.unsafeFlags(["-L", $0, "-Xlinker", "-rpath", "-Xlinker", $0])]
}

let package: Package = Package(
    name: "ObjectDB",
    products: [
        .executable(name: "objectdb", targets: ["ObjectDBTool"]),
        .executable(name: "objectdb-port", targets: ["ObjectDBPort"]),
        // SwiftPM recompiles a program only when one of a product's own targets changes. So each product lists those that
        // it re-exports too, or an upgrade would leave the program with their old layouts compiled in.
        .library(name: "ObjectDB", targets: ["ObjectDB", "ObjectDBCore"]),
        .library(name: "ObjectDBDiffing", targets: ["ObjectDBDiffing"]),
        .library(name: "ObjectDBModels", targets: ["ObjectDBModels", "ObjectDBCore"]),
        .library(name: "Realm", targets: ["Realm", "ObjectDB", "ObjectDBCore"]),
        .library(name: "RealmSwift", targets: ["RealmSwift", "Realm", "ObjectDB", "ObjectDBCore"]),
        .library(name: "SwiftData", targets: ["SwiftData", "ObjectDBModels", "ObjectDBCore"]),
    ],
    traits: [
        .trait(name: "Encryption", description: "Encrypted files, through OpenSSL's libcrypto."),
        .trait(
            name: "CoreDataImport", description: "Opening SwiftData's and Core Data's stores, through SQLite and zlib."),
    ],
    targets: [
        .systemLibrary(name: "CCoreDataImport", providers: [.apt(["libsqlite3-dev", "zlib1g-dev"])]),
        .systemLibrary(name: "CCrypto", providers: [.apt(["libssl-dev"])]),
        .systemLibrary(name: "CLMDB", providers: [.apt(["liblmdb-dev"])]),
        .systemLibrary(name: "CRuntime"),
        .target(
            name: "ObjectDBCore",
            dependencies: [
                "CLMDB", "ObjectDBFoundation", .target(name: "CCrypto", condition: .when(traits: ["Encryption"])),
            ],
            swiftSettings: releaseSettings),
        .target(name: "ObjectDBFoundation", dependencies: ["CRuntime"]),
        .target(name: "ObjectDBDiffing", dependencies: ["ObjectDBFoundation"]),
        .target(name: "ObjectDBRealmFile", dependencies: ["ObjectDBCore"], swiftSettings: releaseSettings),
        .target(
            name: "ObjectDBCoreData",
            dependencies: [
                "ObjectDBCore", .target(name: "CCoreDataImport", condition: .when(traits: ["CoreDataImport"])),
            ]),
        .target(
            name: "ObjectDB",
            dependencies: ["CRuntime", "ObjectDBCore", "ObjectDBDiffing", "ObjectDBFoundation", "ObjectDBRealmFile"],
            swiftSettings: releaseSettings),
        .target(name: "RealmSwift", dependencies: ["ObjectDB"]),
        .target(name: "Realm", dependencies: ["ObjectDB"]),
        .macro(name: "ObjectDBMacros", swiftSettings: syntaxSettings, linkerSettings: syntaxLinking),
        .target(
            name: "ObjectDBModels",
            dependencies: [
                "ObjectDBCore", "ObjectDBFoundation", "ObjectDBMacros",
                .target(name: "ObjectDBCoreData", condition: .when(traits: ["CoreDataImport"])),
            ],
            swiftSettings: releaseSettings),
        .target(name: "SwiftData", dependencies: ["ObjectDBModels"]),

        .executableTarget(
            name: "folders", dependencies: ["RealmSwift"], path: "Examples/Folders", packageAccess: false),
        .executableTarget(name: "trips", dependencies: ["SwiftData"], path: "Examples/Trips", packageAccess: false),

        .target(name: "ObjectDBCommandLine"),
        .target(name: "ObjectDBExchange", dependencies: ["ObjectDBCore"], swiftSettings: releaseSettings),
        .executableTarget(
            name: "ObjectDBTool",
            dependencies: [
                "ObjectDBCommandLine", "ObjectDBCore", "ObjectDBCoreData", "ObjectDBExchange", "ObjectDBRealmFile",
            ]),
        .executableTarget(
            name: "ObjectDBPort", dependencies: ["ObjectDBCommandLine"], swiftSettings: syntaxSettings,
            linkerSettings: syntaxLinking),

        .executableTarget(
            name: "objectdb-stress", dependencies: ["DiskCalls", "ObjectDB", "ObjectDBCore", "SwiftData"],
            path: "Tests/Stress"),
        .target(name: "DiskCalls", path: "Tests/DiskCalls"),
        .executableTarget(
            name: "objectdb-simulation", dependencies: ["ObjectDB", "ObjectDBCore", "SwiftData", "TestSupport"],
            path: "Tests/Simulation"),
        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .testTarget(name: "DocumentationTests", dependencies: ["RealmSwift", "SwiftData", "TestSupport"]),
        .testTarget(name: "FoldersTests", dependencies: ["RealmSwift", "TestSupport"]),
        .testTarget(
            name: "RealmSwiftTests", dependencies: ["RealmSwift", "TestSupport"],
            swiftSettings: [.swiftLanguageMode(.v5)]),
        .testTarget(name: "ObjectDBExchangeTests", dependencies: ["ObjectDBCore", "ObjectDBExchange", "TestSupport"]),
        .testTarget(
            name: "ObjectDBRealmFileTests",
            dependencies: ["ObjectDB", "ObjectDBCore", "ObjectDBRealmFile", "TestSupport"],
            exclude: ["Fixtures"]),
        .testTarget(
            name: "ObjectDBCoreDataTests",
            dependencies: ["ObjectDBCore", "ObjectDBCoreData", "SwiftData", "TestSupport"]),
        .testTarget(name: "ObjectDBCoreTests", dependencies: ["ObjectDBCore", "TestSupport"]),
        .testTarget(
            name: "ObjectDBToolTests", dependencies: ["ObjectDB", "ObjectDBCore", "TestSupport"], exclude: ["Fixtures"]),
        .testTarget(
            name: "ObjectDBPortTests", dependencies: ["Realm", "RealmSwift", "TestSupport"], exclude: ["Fixtures"]),
        .testTarget(name: "RealmTests", dependencies: ["Realm", "RealmSwift"]),
        .testTarget(name: "ObjectDBDiffingTests", dependencies: ["ObjectDBDiffing", "TestSupport"]),
        .testTarget(
            name: "ObjectDBModelsTests",
            dependencies: ["ObjectDBCore", "RealmSwift", "SwiftData", "TestSupport", "trips"]),
        .testTarget(name: "ObjectDBTests", dependencies: ["ObjectDB", "ObjectDBCore", "TestSupport"]),
    ]
)
