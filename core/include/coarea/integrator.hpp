// An estimator. The host owns threads, time and files; the integrator only renders units.
//
//     Integrator --start(scene, paths)--> Job --prepare(passes)--> Batch --render(unit)--> Sink
#pragma once

#include <coarea/path_set.hpp>
#include <coarea/plugin.hpp>
#include <coarea/sink.hpp>

namespace coarea {

class Scene;

// Scene features by name. The host refuses a scene with a feature that is not listed, so a
// plugin is never handed something that was added after it was written.
using Features = std::set<std::string>;
inline const Features basic_scenes = {
    "pinhole camera", "orthographic camera", "homogeneous medium", "sphere",     "quad",  "diffuse",
    "mirror",         "dielectric",          "point light",        "quad light", "prism", "box",
    "dispersion"};
inline Features operator|(Features some, const Features& more) {
    some.insert(more.begin(), more.end());
    return some;
}
// Every feature of this release. A plugin that is built with it still refuses later ones.
inline const Features all_scenes = basic_scenes | Features{"thin-lens camera",
                                                           "mesh",
                                                           "glass mesh",
                                                           "smooth normals",
                                                           "conductor",
                                                           "rough dielectric",
                                                           "texture",
                                                           "sphere light",
                                                           "mesh light",
                                                           "spot light",
                                                           "directional light",
                                                           "environment light",
                                                           "heterogeneous medium",
                                                           "media in shapes",
                                                           "overlapping glass"};

enum class Bias : std::uint8_t { unbiased, consistent, biased };
inline const char* to_string(Bias bias) {
    return bias == Bias::unbiased ? "unbiased" : bias == Bias::consistent ? "consistent" : "biased";
}

struct Coverage {
    std::string paths;  // a transport expression
    Features features;
    Bias bias = Bias::unbiased;
    // Whether it follows Task::paths. If not, the host only gives it all of its paths at once.
    bool selective = false;

    Coverage or_any_subset() && {
        selective = true;
        return std::move(*this);
    }
};
inline Coverage unbiased(std::string paths, Features features) {
    return {std::move(paths), std::move(features)};
}

struct Task {
    const Scene& scene;
    PathSet paths;  // exactly these are to be rendered
    Rect window;    // the pixels wanted. Their samples must not depend on it
};

// A stretch of one replica's progressive sequence.
struct Passes {
    std::uint64_t stream;  // all randomness comes from this and the pass numbers
    std::int64_t first;
    std::int64_t count;
};

// Immutable data for some passes. Units run on any thread in any order, and each should take
// milliseconds: a tile, or a run of light paths.
class Batch {
public:
    virtual ~Batch() = default;
    virtual std::size_t units() const = 0;
    virtual void render(std::size_t unit, Sink& sink) const = 0;
};

// Immutable data for one task. The integrator and the scene outlive it.
class Job {
public:
    virtual ~Job() = default;
    virtual std::unique_ptr<Batch> prepare(const Passes& passes) const = 0;
    virtual bool wants_one_worker() const { return false; }  // as a GPU does
    virtual std::int64_t default_passes() const { return 64; }
    virtual Node plan() const { return {}; }  // recorded in the film
    // The other plugins that take part. Their code and bias count as this job's own.
    virtual std::vector<const class Integrator*> members() const { return {}; }
};

class Integrator : public Plugin {
public:
    static constexpr const char* kind = "integrator";

    virtual Coverage covers() const = 0;
    // Narrows the declared paths, for an integrator whose reach depends on the scene.
    virtual PathSet reach(const Scene& /*scene*/, const PathSet& declared) const {
        return declared;
    }
    virtual bool delegates() const { return false; }  // it only sums other integrators
    virtual std::unique_ptr<Job> start(const Task& task) const = 0;
};

}  // namespace coarea
