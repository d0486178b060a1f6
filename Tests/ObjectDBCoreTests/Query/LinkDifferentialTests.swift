import TestSupport
import Testing

@testable import ObjectDBCore

/// Nodes that link to each other, most of them to a few.
private final class Graph {
    let fixture: QueryFixture
    var random: SeededRandom
    var nodes: [Value] = []

    init(seed: UInt64) throws {
        random = SeededRandom(seed: seed)
        let properties: [Entity.Property] = [
            .optional("key", .int), .optional("group", .int), .optional("plain", .int),
            .optional("next", .link, to: "Node"), .optional("friends", .link, .list, to: "Node"),
        ]
        let indexes = [["key"], ["group", "plain"]].map { Entity.Index($0) }
        fixture = try QueryFixture([Entity(name: "Node", properties: properties, indexes: indexes)])
    }

    private func number() -> Value { random.oneIn(20) ? .null : .int(Int64(random.int(below: 60))) }

    private func target() -> Value { nodes[random.int(below: random.oneIn(2) ? min(2, nodes.count) : nodes.count)] }

    func add(_ count: Int) throws {
        for _ in 0..<count {
            let node = try fixture.insert("Node", ["key": number(), "group": number(), "plain": number()])
            nodes.append(node)
            try relink(node)
        }
    }

    func change(_ count: Int) throws {
        for _ in 0..<count {
            switch random.int(below: 3) {
            case 0: try add(1)
            case 1: try relink(random.pick(nodes))
            default: fixture.session.catalog.delete([nodes.remove(at: 2 + random.int(below: nodes.count - 2)).target!])
            }
        }
    }

    private func relink(_ node: Value) throws {
        try fixture.column("Node", "next").set(random.oneIn(8) ? .null : target(), at: node.target!.key)
        for _ in 0..<random.int(below: 3) { try fixture.collection("friends", of: node).append(target()) }
    }

    func predicate(depth: Int = 2) -> String {
        guard depth > 0, !random.oneIn(4) else {
            let path = random.pick([
                "key", "key", "group", "plain", "next.key", "next.key", "next.group", "next.next.key",
                "ANY friends.key", "ALL friends.key", "NONE friends.key", "ANY next.friends.key", "next.friends.@count",
            ])
            let operand = random.int(below: 60)
            let tests = ["== \(operand)", "== \(operand)", "< 2", "> 57", "IN {\(operand), 7}", "== nil", "!= 3"]
            return "\(path) \(random.pick(tests))"
        }
        let parts = (0...1 + random.int(below: 2)).map { _ in "(\(predicate(depth: depth - 1)))" }
        return random.oneIn(8) ? "NOT \(parts[0])" : parts.joined(separator: random.oneIn(3) ? " AND " : " OR ")
    }

    /// - Returns: How each query was run.
    func checkQueries(_ count: Int) throws -> [String] {
        try (0..<count).map { _ in
            let format = predicate()
            let selection = try fixture.all("Node").matching(format)
            let filter = selection.stages[0].filters[0]
            let expected = nodes.filter { filter.matches($0) }
            #expect(selection.elements == expected, "\(format)")
            #expect(selection.evaluate().count == expected.count, "\(format)")
            // A filter of its own for each row shares nothing with the others.
            let sample = nodes.indices.filter { $0 % 40 == 0 }.map { nodes[$0] }
            let alone = try sample.filter { try fixture.all("Node").matching(format).stages[0].filters[0].matches($0) }
            #expect(alone == sample.filter(expected.contains), "\(format)")
            return selection.explain()
        }
    }

    func checkBacklinks() {
        for name in ["next", "friends"] {
            let (column, target) = (fixture.column("Node", name), target())
            let expected = nodes.flatMap { node in
                column.values(at: node.target!.key).filter { $0 == target }.map { _ in node }
            }
            let backlinks = Selection(.backlinks(column, to: target.target!))
            #expect(backlinks.evaluate().count == expected.count)
            for index in [0, random.int(below: expected.count + 1), max(0, expected.count - 1), expected.count] {
                #expect(backlinks.evaluate().element(at: index) == expected.dropFirst(index).first)
            }
        }
    }
}

@Suite struct LinkDifferentialTests {
    @Test func plansThroughLinksAndAlternativesAgreeWithTestingEachRow() throws {
        let graph = try Graph(seed: 1)
        try graph.add(500)
        try graph.fixture.session.commit()
        var plans = try graph.checkQueries(70)
        try graph.fixture.session.beginWrite()
        try graph.change(60)
        plans += try graph.checkQueries(50)
        #expect(plans.count { $0.contains(" by way of ") } > 10)
        #expect(plans.count { $0.contains(" or ") } > 5)
    }

    @Test func backlinksAgreeWithTheLinksThroughWritesAndRollbacks() throws {
        let graph = try Graph(seed: 2)
        let session = graph.fixture.session
        try graph.add(500)
        for round in 0..<12 {
            let before = graph.nodes
            try session.beginWrite()
            for _ in 0..<6 {
                try graph.change(graph.random.pick([1, 1, 30]))
                graph.checkBacklinks()
            }
            if round % 3 == 0 {
                session.rollBack()
                graph.nodes = before
            } else {
                try session.commit()
            }
            graph.checkBacklinks()
            if round % 4 == 0 {
                try session.commit()
                graph.checkBacklinks()
                try session.beginWrite()
            }
        }
    }
}
