#include <coarea/digest.hpp>

#include "coarea/film/jobs.hpp"

namespace coarea {

int film_hash(const Words& words) {
    Invocation call(words,
                    "coarea film hash FILE... [OPTION...]\n"
                    "Hashes each film's pixel bytes, whatever its format and metadata.");
    const auto files = call.files();
    Node all = Node::list();
    std::string text;
    for (const std::string& file : files) {
        const std::string hash = digest(call.read(file).mean);
        all.push(Node::map({{"file", file}, {"hash", hash}}));
        text += files.size() == 1 ? hash + "\n" : fmt::format("{}  {}\n", hash, file);
    }
    call.report(files.size() == 1 ? all.items().front() : all, text);
    return 0;
}

}  // namespace coarea
