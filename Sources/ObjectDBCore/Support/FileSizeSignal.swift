import Glibc

/// Makes a write past the process's file-size limit give an error. Call before writing to a file.
///
/// Such a write raises a signal that kills by default. A handler of the program's own is left alone.
func catchFileSizeSignal() {
    _ = handlerInstallation
}

private let handlerInstallation: Void = {
    var current = sigaction()
    sigaction(SIGXFSZ, nil, &current)
    // Unlike ignoring the signal, a handler is not passed on to other programs.
    if current.__sigaction_handler.sa_handler == nil { signal(SIGXFSZ) { _ in } }
}()
