import Foundation
import TestSupport
import Testing

/// Code that uses models: what is rewritten, and what is listed.
@Suite struct UseTests {
    private func expectUses(
        _ source: String, _ result: String? = nil, findings: [String] = [],
        at location: SourceLocation = #_sourceLocation
    ) async throws {
        try await expectPort(
            "class Dog: Object { let age = RealmOptional<Int>() }\n" + source,
            "class Dog: Object { @Persisted var age: Int? }\n" + (result ?? source), findings: findings, at: location)
    }

    @Test(arguments: [
        "dog.age.value = dogs[0].age.value ?? find()?.age.value",
        #"print("\(dog.age.value!)", dogs.map(\.age.value), dog.age.value?.description)"#,
        "print((dog.age).value)",
        "struct Row { let age: Int }\nrow.age = dog.age.value",
        "extension Dog { func set(age: Int) { self.age.value = age } }",
        "class Puppy: Dog { func f() { if let age = age.value { print(age) }; age.value = nil } }",
    ])
    func aBoxLosesItsValue(source: String) async throws {
        try await expectUses(source, source.replacing(".value", with: ""))
    }

    @Test func otherValuesStay() async throws {
        try await expectUses("slider.value = 1\ndog.age.value(forKey: key)")
        try await expectUses("struct Form { let age: Relay; func f() { print(age.value, self.age.value) } }")
    }

    @Test func aValueThatMayBeAnothersIsListed() async throws {
        try await expectUses("struct Form { let age: Relay }\nthing.age.value = 1", findings: ["4: warning: If 'age'"])
        try await expectUses("extension Dog { func f(age: Relay) { age.value = 1 } }", findings: ["3: warning: If"])
        try await expectUses("let box = dog.age\nbox.value = 1", findings: ["3: warning: This held the box"])
    }

    @Test func keyPathsOfModelsBecomeStrings() async throws {
        try await expectUses(
            """
            f(#keyPath(Dog.age), #keyPath(App.Dog.owner.`class`), "\\(#keyPath(Dog.age)) > 1")
            extension Dog { static let key = #keyPath(age) }
            func key<T: Dog>(_: T) -> String { #keyPath(T.age) }
            #if os(iOS)
            f(#keyPath(Dog.age), #keyPath(Row.dog.age), #keyPath(Row.isHidden))
            class Row: UIView { @objc var dog: Dog? }
            #endif
            f(#keyPath(UIView.isHidden))
            """,
            """
            f("age", "owner.class", "\\("age") > 1")
            extension Dog { static let key = "age" }
            func key<T: Dog>(_: T) -> String { "age" }
            #if os(iOS)
            f("age", "dog.age", #keyPath(Row.isHidden))
            class Row: UIView { @objc var dog: Dog? }
            #endif
            f(#keyPath(UIView.isHidden))
            """, findings: ["10: warning: This framework", "10: warning: #keyPath"])
    }

    @Test func whatLinuxLacksIsListedByLine() async throws {
        let lines = [
            ("import Combine", "Combine"),
            ("import Photos", "This framework"),
            ("func show(_ image: UIImage) {}", "This framework"),
            ("files.containerURL(forSecurityApplicationGroupIdentifier: group)", "Foundation lacks"),
            ("URLSession.shared.dataTask(with: url)", "On Linux this is in FoundationNetworking"),
            ("configuration.encryptionKey = key", "Encryption needs the trait"),
            ("let a = dogs.collectionPublisher", "Combine"),
            ("struct V { @ObservedResults(Dog.self) var dogs }", "SwiftUI"),
            ("dog.addObserver(self, forKeyPath: key, options: [], context: nil)", "Key-value"),
            ("dog.observe(\\.age, options: []) { _, _ in }", "Key-value"),
            ("let b = App(id: name)", "ObjectDB has no Sync"),
            ("let c = user.flexibleSyncConfiguration()", "ObjectDB has no Sync"),
            ("let d = Realm.Configuration(encryptionKey: key)", "Encryption needs the trait"),
            ("func e(_ box: RealmOptional<Int>) {}", "RealmOptional"),
            ("class Old: RLMObject {}", "Realm's Objective-C API"),
            ("import Realm.Private", "Submodules"),
            ("NSSortDescriptor(key: name, ascending: true)", "NSSortDescriptor"),
            ("NSExpression(forKeyPath: name)", "NSExpression"),
            ("dog.responds(to: Selector(name))", "Objective-C"),
            ("extension Dog { override var description: String { name } }", "On Linux an extension"),
        ]
        try await expectUses(
            lines.map(\.0).joined(separator: "\n"),
            findings: lines.enumerated().map { "A.swift:\($0 + 3): warning: \($1.1)" })
    }

    @Test func theNamesOfTheRealmModuleAreNotListed() async throws {
        let module = Command.packageDirectory.appending(path: "Sources/Realm")
        let names = try FileManager.default.contentsOfDirectory(at: module, includingPropertiesForKeys: nil)
            .flatMap { try String(contentsOf: $0, encoding: .utf8).matches(of: /public \w+ (RLM\w+)/).map(\.1) }
        #expect(names.contains("RLMError"))
        try await expectUses(names.map { "print(\($0).self)" }.joined(separator: "\n"))
    }

    @Test func whatWorksOrIsFencedOffIsNotListed() async throws {
        try await expectUses(
            """
            // Combine, @objc and RLMRealm in a comment
            let text = "#keyPath(Dog.age) collectionPublisher"
            struct SyncUser {}
            func f<T: Object>(_ error: RLMError) { T(); SyncUser() }
            class Card: Projection<Dog> {}
            dogs.where { $0.home.geoWithin(area) }
            configuration.encryptionKey = nil
            let encryptionKey = Realm.Configuration(encryptionKey: nil).encryptionKey
            dog.observe(keyPaths: [\\Dog.age]) { _ in }
            #if canImport(Combine) && DEBUG
            import Combine
            #elseif os(Linux) || A
            #else
            import UIKit
            #endif
            #if !(os(Linux))
            class Screen: NSObject { @objc func tap() {} }
            #endif
            """)
        try await expectUses("#if os(iOS) || DEBUG\nimport Combine\n#endif", findings: ["4: warning: Combine"])
    }
}
