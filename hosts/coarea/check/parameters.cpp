// Checks that each declared parameter is read, by giving it a value that no reader accepts. That
// also finds the readers of a parameter that changes only the speed.
#include <coarea/unreadable.hpp>

#include "coarea/check/suite.hpp"
#include "common/render.hpp"

namespace coarea::check {
namespace {

bool renders(const Suite& suite, const Specimen& specimen, const Node& integrator,
             Workers& workers) {
    Recipe recipe = suite.recipe(specimen, 16);
    recipe.integrator = integrator;
    try {
        Render render(recipe, suite.registry, workers);
        render.advance(16);
        return true;
    } catch (const Error&) {
        return false;
    } catch (const FailedRender&) {
        return false;
    }
}

// The other values of a flag or a choice, which may switch on the code that reads a parameter.
std::vector<Node> alternatives(const Node& parameter) {
    std::string type = parameter.at("type").text();
    constexpr std::string_view between = " or ";
    std::vector<Node> values;
    if (type.find(between) == std::string::npos) return values;
    for (type += between; !type.empty(); type.erase(0, type.find(between) + between.size())) {
        values.emplace_back(type.substr(0, type.find(between)));
    }
    if (parameter.at("default").kind() == Node::Kind::boolean) return {true, false};
    return values;
}

}  // namespace

void parameters(Suite& suite) {
    const Node declared = suite.integrator->describe().at("parameters");
    if (declared.items().empty()) return suite.skip("parameters", "it declares none");
    if (suite.specimens.empty()) return suite.skip("parameters", "it covers none of the scenes");
    std::vector<Node> variants{plugin_settings(suite.settings.integrator)};
    std::vector<std::string> unread;
    for (const Node& parameter : declared.items()) {
        unread.push_back(parameter.at("name").text());
        for (const Node& value : alternatives(parameter)) {
            variants.emplace_back(Node(variants.front())).set(unread.back(), value);
        }
    }
    const std::string all = join(unread);

    Workers workers(1);
    bool rendered = false;
    for (const Node& variant : variants) {
        for (const Specimen& specimen : suite.specimens) {
            if (unread.empty()) break;
            if (!renders(suite, specimen, variant, workers)) continue;  // they do not fit it
            rendered = true;
            std::erase_if(unread, [&](const std::string& name) {
                Node spoiled = variant;
                spoiled.set(name, unreadable_value());
                return !renders(suite, specimen, spoiled, workers);
            });
        }
    }
    if (!rendered) return suite.skip("parameters", "it refuses every scene");
    Outcome outcome{Verdict::pass, "it reads " + all};
    if (!unread.empty()) {
        outcome = {Verdict::fail,
                   "it never reads " + join(unread),
                   {"Every scene was tried, with each value of each flag and choice."}};
    }
    outcome.figures.set("unread", Node::list_of(unread));
    suite.record("parameters", std::move(outcome));
}

}  // namespace coarea::check
