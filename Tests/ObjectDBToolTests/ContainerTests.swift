import Foundation
import TestSupport
import Testing

/// Processes that share a volume, each in namespaces of its own.
@Suite(
    .enabled("This machine does not let `unshare` make user, PID and mount namespaces.") {
        try await Command.run(Volume.unshare + ["mount", "-t", "tmpfs", "none", "/mnt"]).status == 0
    })
struct ContainerTests {
    private let volume: Volume

    init() async throws {
        volume = try Volume()
        try #require(await volume.onHost("commit 1").status == 0)
    }

    @Test func aKilledWaiterDoesNotFreeAnotherContainersWriteLock() async throws {
        // The holder's thread and the waiter both have the id 2.
        async let holder = volume.inContainer("write-on-thread-until go")
        try await volume.wait(for: "writing")
        _ = try await volume.inContainer(running: #""$@"; true"#, "die-soon", "commit 1")
        async let next = volume.onHost("mark next", "commit 1")
        try await volume.wait(for: "next")
        // It has this long to get in, if it can.
        try await Task.sleep(for: .milliseconds(300))
        try volume.mark("go")
        #expect(try await [holder.status, next.status] == [0, 0])
        #expect(try await volume.onHost("report").output == "3\n")
    }

    @Test func containersWithDifferentProcessIDsWriteAtOnce() async throws {
        async let first = volume.inContainer("mark first", "await second", "commit 30")
        async let second = volume.inContainer(running: #""$@"; true"#, "mark second", "await first", "commit 30")
        #expect(try await [first.errors, second.errors] == ["", ""])
        #expect(try await volume.onHost("report").output == "61\n")
    }

    @Test func aSecondContainerWithTheSameProcessIDIsToldWhy() async throws {
        async let first = volume.inContainer("mark open", "await done", "report")
        try await volume.wait(for: "open")
        #expect(try await volume.inContainer("report").errors.contains("share a PID namespace"))
        _ = try await volume.onHost("commit 60")
        try volume.mark("done")
        #expect(try await first.output == "1\n")
    }

    @Test func aRestartedContainerFreesTheReadersOfItsPredecessor() async throws {
        async let bystander = volume.onHost("invalidate", "mark open", "await done")
        try await volume.wait(for: "open")
        _ = try await volume.inContainer("exit")
        #expect(try await volume.inContainer("commit 150").status == 0)
        try volume.mark("done")
        _ = try await bystander
        #expect(fileSize(volume.path) < 1 << 20)
    }

    @Test func aReadOnlyMountIsRefusedBesideAWriter() async throws {
        async let writer = volume.onHost("mark open", "await done")
        try await volume.wait(for: "open")
        let reader = try await volume.inContainer(running: Volume.readOnly, "read-only", "report")
        #expect(reader.errors.contains("its volume read-write"))
        try volume.mark("done")
        _ = try await writer
    }

    @Test func writesThrowUntilAReaderOnAReadOnlyMountHasLeft() async throws {
        async let reader = volume.inContainer(
            running: Volume.readOnly, "read-only", "mark open", "await done", "report")
        try await volume.wait(for: "open")
        #expect(try await volume.inContainer(running: Volume.readOnly, "read-only", "report").output == "1\n")
        #expect(try await volume.onHost("commit 60").errors.contains("reading it without the lock file"))
        async let patient = volume.onHost("mark patient", "await gone", "commit 1", "report")
        try await volume.wait(for: "patient")
        try volume.mark("done")
        #expect(try await reader.output == "1\n")
        try volume.mark("gone")
        #expect(try await patient.output == "2\n")
    }

    @Test func containersThatShareOnlyTheFileAreRefused() async throws {
        let script = """
            exec 3<"$VOLUME/test.realm"; mount -t tmpfs none "$VOLUME"; touch "$VOLUME/test.realm"
            mount --no-canonicalize --bind /proc/self/fd/3 "$VOLUME/test.realm"
            """
        async let first = volume.inContainer(running: script + #"; exec "$@""#, "mark open", "await done")
        try await volume.wait(for: "open")
        // On a new file system, a lock file that was left over even has the same inode number as the one in use.
        for leftover in ["true", #"touch "$VOLUME/test.realm-lock""#] {
            let second = try await volume.inContainer(running: script + #"; \#(leftover); exec "$@""#, "commit 1")
            #expect(second.errors.contains("share its directory"))
        }
        try volume.mark("done")
        _ = try await first
    }

    @Test func openingOnAFullDiskThrowsUntilThereIsRoom() async throws {
        let script = """
            exec 3<"$VOLUME/test.realm"; mount -t tmpfs -o size=512k none "$VOLUME"; cat <&3 >"$VOLUME/test.realm"
            cat /dev/zero >"$VOLUME/filler" 2>/dev/null; "$@"; echo "status $?"; rm "$VOLUME/filler"; "$@"
            """
        let outcome = try await volume.inContainer(running: script, "commit 1", "report")
        #expect(outcome.errors.contains("No space left on device"))
        #expect(outcome.output == "status 1\n2\n")
    }
}
