import Glibc

/// Turns a crash into a message and the status 1.
///
/// A disk that cannot be read gives a signal, and the engine traps on a value that matches its checksum but cannot be
/// decoded. For this tool, those are findings like any other.
enum CrashGuard {
    private static let stackSize: Int = 256 << 10
    // The tool reads on one thread, which is the one that sets this and the one that gets the signal.
    private nonisolated(unsafe) static var report: UnsafeMutablePointer<CChar>?

    /// Call it again to change the message.
    static func install(saying message: String) {
        let isInstalled = report != nil
        free(report)
        // On a terminal the line may hold a progress bar.
        report = strdup((Console.showsErrorsOnTerminal ? "\n" : "") + Console.complaint(message))
        guard !isInstalled else { return }
        // The handler needs a stack of its own, in case the crash is an overflow.
        var stack = stack_t(ss_sp: malloc(stackSize), ss_flags: 0, ss_size: stackSize)
        sigaltstack(&stack, nil)
        var action = sigaction()
        action.sa_flags = SA_ONSTACK
        action.__sigaction_handler.sa_handler = { _ in
            // No crash begins inside the stream, which holds only whole lines. Those are worth saving.
            fflush(nil)
            if let report = CrashGuard.report { _ = write(STDERR_FILENO, report, strlen(report)) }
            _exit(1)
        }
        for signal in [SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE] { sigaction(signal, &action, nil) }
    }
}
