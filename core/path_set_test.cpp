#include <coarea/error.hpp>
#include <coarea/path_set.hpp>

#include <doctest/doctest.h>

using namespace coarea;

namespace {

PathSet set(const std::string& expression) {
    auto alphabet = std::make_shared<Alphabet>();
    alphabet->add('T', "ball");
    alphabet->add('T', "lens");
    return PathSet::parse(expression, alphabet);
}

bool same(const std::string& a, const std::string& b) { return set(a).digest() == set(b).digest(); }

}  // namespace

TEST_CASE("equal sets have equal digests, however they are written") {
    CHECK(same("L V+ E", "(P|A) V V* E"));
    CHECK(same("L V{1,3} E", "L V V? V? E"));
    CHECK(same("L (V D){2,} E", "LVDVD(VD)*E"));
    CHECK(same("L S E", "L (R|T|M) E"));
    CHECK(same("L V{0} E", "L E"));
    CHECK(same("L (V+)? E", "L V* E"));
    CHECK(same("L V+ E & P .* E - L V E", "P V V+ E"));
    CHECK_FALSE(same("L V+ E", "L V* E"));
    CHECK_FALSE(same("L T<ball> E", "L T E"));
}

TEST_CASE("a difference gives a shortest counter-example") {
    CHECK((set("P V+ E") - set("L V{1,2} E")).example() == "P V V V E");
    CHECK((set("P T<lens> V E") - set("L V E")).example() == "P T<lens> V E");
    CHECK((set("L V E") - set("L .* E")).empty());
    CHECK((set("L V E") & set("L D E")).empty());
    CHECK((set("L V E") | set("L D E")).digest() == set("L (V|D) E").digest());
}

TEST_CASE("a set can be stepped from the eye") {
    CHECK(set("L S+ V E").reversed().digest() == set("E V S+ L").digest());
    const PathSet paths = set("L V D E").reversed();
    CHECK(paths.step(paths.start(), Alphabet::eye) != PathSet::dead);
    CHECK(paths.step(paths.step(paths.start(), Alphabet::eye), Alphabet::volume) == PathSet::dead);
}

TEST_CASE("bad expressions are refused") {
    for (const char* bad : {"", "L (V E", "L V) E", "L X E", "L V{3,1} E", "L T<bal> E", "* E",
                            "L V{99999999999} E", "L | | E", "L .* V .{20} E"}) {
        CAPTURE(bad);
        CHECK_THROWS_AS(set(bad), Error);
    }
}
