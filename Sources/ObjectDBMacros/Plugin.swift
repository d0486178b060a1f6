@_spi(PluginMessage) import SwiftCompilerPluginMessageHandling
import SwiftSyntaxMacros

#if !canImport(SwiftCompilerPluginMessageHandling)
    #error("The SwiftData macros need the SwiftSyntax libraries in lib/swift/host of a toolchain from swift.org.")
#endif

/// Answers the compiler. The toolchain ships the protocol for that, but not the `CompilerPlugin` that wraps it.
@main
struct Plugin: PluginProvider {
    static func main() throws {
        try CompilerPluginMessageListener(connection: StandardIOMessageConnection(), provider: Plugin()).main()
    }

    func resolveMacro(moduleName: String, typeName: String) throws -> any Macro.Type {
        let macros: [any Macro.Type] = [
            ModelMacro.self, StoredMacro.self, JoiningMacro.self, MarkerMacro.self, ModelActorMacro.self,
            PredicateMacro.self,
        ]
        guard let macro = macros.first(where: { "\($0)" == typeName }) else {
            throw MacroExpansionErrorMessage("ObjectDB has no macro named '\(typeName)'")
        }
        return macro
    }
}
