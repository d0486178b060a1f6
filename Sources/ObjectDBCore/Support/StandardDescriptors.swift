import Glibc

/// Fills the places of standard input, output and error, where the program has closed them. Call before opening a file.
///
/// A database would otherwise get such a descriptor, and whatever the program prints would overwrite it.
func reserveStandardDescriptors() {
    for descriptor in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] where fcntl(descriptor, F_GETFD) < 0 {
        // It is read-only, so that printing fails as it did.
        _ = open("/dev/null", O_RDONLY | O_CLOEXEC)
    }
}
