#include "common/output_folder.hpp"

#include <coarea/digest.hpp>

#include <filesystem>

#include "common/files.hpp"
#include "common/sums_file.hpp"

namespace coarea {
namespace {

constexpr const char* picture_extension = ".png";

}  // namespace

std::string OutputFolder::results() const { return path + "/results.json"; }

std::string OutputFolder::film(const std::string& name) const {
    return fmt::format("{}/{}.exr", path, file_name(name));
}

std::string OutputFolder::film_picture(const std::string& name) const {
    return fmt::format("{}/{}{}", path, file_name(name), picture_extension);
}

std::string OutputFolder::gate_picture(const std::string& gate, const std::string& name) const {
    return film_picture(gate + "-" + name);
}

std::string OutputFolder::figures() const { return path + "/figures"; }

std::string OutputFolder::for_reuse(const std::string& key, std::ptrdiff_t count) const {
    return fmt::format("{}/.reuse/{}-{}", path, digest(key), count);
}

void OutputFolder::require_spared(const std::string& input, const Plan& plan) const {
    require_apart(results(), {input});
    for (const std::string& name : plan.films) {
        for (const auto& file : {film(name), checkpoint_of(film(name)), film_picture(name)}) {
            require_apart(file, {input});
        }
    }

    std::error_code absent;
    const std::string here = path + "/" + std::filesystem::relative(input, path, absent).string();
    bool taken = plan.has_figures && here.starts_with(figures() + "/");
    for (const std::string& gate : plan.gates) {
        const std::string nameless = gate_picture(gate, "");
        taken = taken || here.starts_with(nameless.substr(0, nameless.rfind(picture_extension)));
    }
    if (taken && here.ends_with(picture_extension)) {
        throw Error("{}: an output could overwrite this input; choose another --out", input);
    }
}

}  // namespace coarea
