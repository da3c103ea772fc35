// Turns light paths into the photons that camera rays gather.
#pragma once

#include <coarea/kit/photon_path.hpp>
#include <coarea/kit/stage.hpp>

#include <map>

namespace coarea {

enum class Kernel : std::uint8_t { beam, ball, disc };

// A stretch of a light path in the fog, or a point of one. It is on the stage.
struct Photon {
    Vec3f origin, direction;
    float length;    // 0 for a point; may be infinite
    Rgbf power;      // times sigma_s, or the BRDF that lanes share, over the kernel's measure
    float face;      // that a disc lies on; in the fog, the glass that it is in
    float cosine;    // of a disc's direction with its surface's true normal
    int medium;      // in the fog: its place in Scene::media()
    bool dispersed;  // the power holds the wavelength's weight
};

// Names the side of a surface that a ray arrives on. Rough glass sends light to both.
inline float face_of(const Hit& hit, const Vec3& travel) {
    const bool behind = dot(hit.normal, travel) > 0 && !hit.surface->material.is_glass();
    return static_cast<float>(2 * hit.position.surface + (behind ? 1 : 0));
}

// Which photons need LaneShader.
struct ByLane {
    explicit ByLane(const Scene& scene);
    bool operator()(Kernel kernel) const { return kernel == Kernel::disc ? surfaces : fog; }

    bool fog, surfaces;
};

// Photons that the same camera rays want.
struct Sort {
    Kernel kernel;
    PathSet::State state;  // of the transport, after the last scattering

    auto operator<=>(const Sort&) const = default;
};

class PhotonStore {
public:
    struct Settings {
        bool points;
        bool seen_bent;  // whether any path goes on through glass or a mirror
        double radius;
        std::int64_t paths_per_pass;
        ByLane by_lane;
    };

    PhotonStore(const Stage& stage, const PathSet& paths, const Settings& settings);

    // `place` puts a point along each of the segment's stretches of fog.
    void add(const PhotonSegment& segment, const Wavelength& wavelength, double place,
             Sampler& tracking);
    void clear();
    std::size_t size() const { return size_; }
    const std::map<Sort, std::vector<Photon>>& sorted() const { return sorted_; }

private:
    bool wants(PathSet::State state) const;
    void add(const Sort& sort, const Photon& photon);

    const Stage& stage_;
    const PathSet& paths_;
    Settings settings_;
    std::map<Sort, std::vector<Photon>> sorted_;
    std::size_t size_ = 0;
};

}  // namespace coarea
