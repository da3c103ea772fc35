#include <array>

#include "coarea/film/jobs.hpp"

namespace coarea {
namespace {

struct FilmJob {
    const char* name;
    int (*run)(const Words&);
    const char* help;
};

constexpr std::array jobs{
    FilmJob{"stats", film_stats, "mean, 99th percentile, maximum, and pixel counts"},
    FilmJob{"ratio", film_ratio, "divide one film by another, and give the ratio gate's verdict"},
    FilmJob{"error", film_error, "squared error against a reference, as bias and variance"},
    FilmJob{"diff", film_diff, "where and by how much two films differ"},
    FilmJob{"chroma", film_chroma, "channel totals and saturation"},
    FilmJob{"variance", film_variance, "noise per pixel, and its tail"},
    FilmJob{"waist", film_waist, "a caustic's peak and width"},
    FilmJob{"png", film_png, "a picture for looking at"},
    FilmJob{"hash", film_hash, "a hash of the pixel bytes"},
    FilmJob{"merge", film_merge, "one film from several runs"},
};

}  // namespace

int film_command(const Words& words) {
    Words names;
    std::string usage = "usage: coarea film JOB FILE... [-o FILE] [--json]\n\n";
    for (const FilmJob& job : jobs) {
        if (!words.empty() && words[0] == job.name)
            return job.run({words.begin() + 1, words.end()});
        names.emplace_back(job.name);
        usage += fmt::format("  {:<9} {}\n", job.name, job.help);
    }
    usage += "\n`coarea film JOB --help` lists a job's options.";
    if (words.empty()) throw Error("{}", usage);
    if (words[0] != "--help" && words[0] != "-h") {
        throw Error("unknown film job \"{}\"{}", words[0], suggest(words[0], names));
    }
    fmt::print("{}\n", usage);
    return 0;
}

}  // namespace coarea
