// The names of the files that one point of an experiment writes. See docs/experiments.md.
#pragma once

#include <string>
#include <vector>

namespace coarea {

struct OutputFolder {
    std::string path;

    std::string results() const;
    std::string film(const std::string& name) const;
    std::string film_picture(const std::string& name) const;
    std::string gate_picture(const std::string& gate, const std::string& name) const;
    std::string figures() const;  // a folder of pictures
    // Without an extension: the place of a film that has no name, and of any film's record.
    std::string for_reuse(const std::string& key, std::ptrdiff_t count) const;

    // What is known of the outputs before a run. A gate names its pictures only as it ends.
    struct Plan {
        std::vector<std::string> films, gates;
        bool has_figures = false;
    };
    // Throws if such a run could write over the input.
    void require_spared(const std::string& input, const Plan& plan) const;
};

}  // namespace coarea
