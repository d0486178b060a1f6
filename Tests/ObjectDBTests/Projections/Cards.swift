import ObjectDB

extension Zoo {
    class Card: Projection<Person>, ObjectKeyIdentifiable {
        @Projected(\Person.name) var title
        @Projected(\Person.home?.street) var street
        @Projected(\Person.dogs.projectTo.name) var dogNames
    }

    final class LongCard: Card {
        @Projected(\Person.name) var caption
        @Projected(\Person.pet) var favourite
        @Projected(\Person.scores) var scores
        @Projected(\Person.scores.count) var scoreCount
        @Projected(\Person.walkers.projectTo.id) var walkerIDs
    }

    /// Ann has a home and two dogs, and Bo has neither.
    static func addAnnAndBo(to realm: Realm) throws {
        try realm.write {
            realm.create(
                Person.self,
                value: ["id": 1, "name": "Ann", "home": ["Elm"], "dogs": [["Rex"], ["Fifi"]]] as [String: Any])
            realm.create(Person.self, value: ["id": 2, "name": "Bo"] as [String: Any])
        }
    }
}
