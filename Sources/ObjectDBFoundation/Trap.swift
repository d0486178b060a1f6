import Glibc

/// Stops the program because of a mistake in it, with a message that survives release builds.
///
/// The message should name the class and property, and say what to do instead.
@inline(never)
package func trap(_ message: @autoclosure () -> String) -> Never {
    let line = "ObjectDB: \(message())\n"
    _ = write(STDERR_FILENO, line, line.utf8.count)
    fatalError("ObjectDB stopped the program; the reason is printed above")
}
