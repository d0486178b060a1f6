import ObjectDBCore
import TestSupport
import Testing

@Suite struct InverseCheckTests {
    private let directory: TemporaryDirectory
    private let session: Session

    /// A child links to its parent, whose list of children is empty.
    init() throws {
        directory = try TemporaryDirectory()
        session = try Session(database: Database.open(.file(path: directory.file().path), creating: true))
        let properties = [
            Entity.Property(
                name: "parent", type: ColumnType(.link, isOptional: true, target: "Node"), inverse: "children"),
            Entity.Property(name: "children", type: ColumnType(.link, shape: .list, target: "Node"), inverse: "parent"),
        ]
        try session.open(Model(version: SchemaVersion(1), entities: [Entity(name: "Node", properties: properties)]))
        let table = try #require(session.table(named: "Node"))
        try session.write {
            let parent = try table.insert([.null, .null])
            _ = try table.insert([.link(RowID(table: table.id, key: parent)), .null])
        }
    }

    @Test func aLinkThatItsInverseLacksIsAFault() {
        let fault = "'Node.parent' of object 1 links to object 0, but its inverse 'Node.children' does not link back."
        #expect(Checker.faults(in: session) == [fault])
    }

    @Test func recoveryGivesTheInverseTheLink() throws {
        let path = directory.file("new.realm").path
        _ = try Recovery.recover(session, to: path)
        let recovered = try Session(database: Database.open(.file(path: path), creating: false))
        #expect(recovered.table(named: "Node")?.column(storedAs: "children")?.links(at: 0) == [1])
    }
}
