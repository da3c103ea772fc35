// The base of every sheet plugin. A Family holds what is needed to draw sheets for one task:
//
//   Family(const Stage&, const PathSet&, options...);
//   using Sheet = ...;  see sheet.hpp. It may be a std::variant of several
//   const std::vector<Source>& sources() const;
//   void draw(SobolSampler&, const Wavelength&, std::vector<Sheet>&) const;
//       appends the sheets of one draw, whose sum is an estimate. It may append none
//   int draws_per_pass() const;           if one draw is too little for a pass
//   Lanes rate(const DirectPath&) const;  if it covers L V E: see MixableJob
#pragma once

#include <coarea/kit/reach.hpp>
#include <coarea/kit/sheet_gather.hpp>
#include <coarea/kit/sheet_parameters.hpp>
#include <coarea/kit/sheet_probe.hpp>
#include <coarea/kit/tiles.hpp>

namespace coarea {

template <class Family>
class SheetJob final : public MixableJob, public SheetProbe {
public:
    template <class... Options>
    SheetJob(const SheetParameters& owner, const Task& task, const Options&... options)
        : owner_(owner),
          task_(task),
          stage_(task.scene),
          family_(stage_, task_.paths, options...),
          backward_(backward_if_bent(task)),
          draws_per_pass_(owner.sheets() > 0 ? owner.sheets() : natural_draws()),
          independent_(owner.mode() == "independent"),
          integrate_folds_(owner.folds() == "integrated"),
          cutoff_(owner.cutoff()) {}

    std::unique_ptr<Batch> prepare(const Passes& passes) const override {
        return std::make_unique<SheetBatch>(*this, passes);
    }
    std::int64_t default_passes() const override {
        return owner_.sheets() > 0 ? 1 : Job::default_passes();
    }
    bool has_rate() const override { return knows_rate; }
    Lanes rate(const DirectPath& path) const override {
        if constexpr (knows_rate) return family_.rate(path) * draws_per_pass_;
        return 0;
    }
    [[gnu::cold]] std::vector<ProbedCrossing> probe(std::int64_t number, const Vec3& origin,
                                                    const Vec3& direction) const override {
        SobolSampler sampler(0);
        Sheets drawn;
        draw(sampler, number, drawn);
        const Vec3f start = stage_.local(origin);
        const CameraRay ray{start.as<Lanes>(), direction.as<Lanes>(), false};
        std::vector<ProbedCrossing> found;
        std::size_t index = 0;
        for_each_sheet(drawn, [&](const auto& sheet) {
            const auto seen = sheet.see(Line::of(ray));
            const Lanes jacobian = sqrt(sheet.fold(seen, seen));
            sheet.cross(ray, seen, jacobian, [&](const auto& at) {
                Mask valid = jacobian > 0 && at.travel > 0;
                if constexpr (requires { at.inside; }) valid = valid && at.inside;
                if (any(valid)) found.push_back({index, at.distance[0], jacobian[0], at.facing[0]});
            });
            ++index;
        });
        return found;
    }

private:
    using Sheet = typename Family::Sheet;
    static constexpr bool knows_rate = requires(Family f, DirectPath path) { f.rate(path); };

    // A draw that yields no sheet still counts: the film divides by the passes.
    struct Sheets {
        Draw draw;
        std::vector<Sheet> sheets;
    };

    std::int64_t natural_draws() const {
        if constexpr (requires { family_.draws_per_pass(); }) return family_.draws_per_pass();
        return 1;
    }

    void draw(SobolSampler& sampler, std::int64_t number, Sheets& out) const {
        sampler.start(number);
        const Wavelength wavelength = task_.scene.sample_wavelength(sampler);
        out.sheets.clear();
        family_.draw(sampler, wavelength, out.sheets);
        out.draw = {number,
                    {sampler.next_bits(), sampler.next_bits()},
                    wavelength,
                    1 / static_cast<float>(draws_per_pass_)};
    }

    template <class Visit>
    static void for_each_sheet(const Sheets& drawn, const Visit& visit) {
        for (const Sheet& sheet : drawn.sheets) {
            if constexpr (std::derived_from<Sheet, SheetBase>) {
                visit(sheet);
            } else {
                std::visit(visit, sheet);
            }
        }
    }

    static void add(SheetGather& gather, const Sheets& drawn) {
        for_each_sheet(drawn, [&](const auto& sheet) { gather.add(sheet, drawn.draw); });
    }

    class SheetBatch final : public TileBatch {
    public:
        SheetBatch(const SheetJob& job, const Passes& passes)
            : TileBatch(job.task_.window),
              job_(job),
              stream_(passes.stream),
              first_(passes.first * job.draws_per_pass_),
              end_(first_ + passes.count * job.draws_per_pass_) {
            constexpr std::int64_t most_retained = 16384;  // more are drawn again by each tile
            if (job.independent_ || end_ - first_ > most_retained) return;
            SobolSampler sampler(derive(stream_, 0));
            retained_.resize(end_ - first_);
            for (std::int64_t n = first_; n < end_; ++n)
                job.draw(sampler, n, retained_[n - first_]);
        }

    private:
        void render_tile(const Rect& pixels, Sink& sink) const override {
            const Rect& window = job_.task_.window;
            const bool is_first = pixels.contains({window.x, window.y});
            SheetGather gather(
                {job_.stage_, job_.task_.paths, job_.backward_ ? &*job_.backward_ : nullptr,
                 job_.family_.sources(), job_.weigher.get(), job_.integrate_folds_, job_.cutoff_},
                pixels, stream_, sink);
            if (gather.is_blind() && !is_first && !job_.independent_) return;
            const std::uint64_t supports =
                job_.independent_ ? gather_independent(gather, pixels) : gather_correlated(gather);
            gather.flush();
            const SheetParameters& owner = job_.owner_;
            if (is_first || job_.independent_) sink.count(owner.supports, supports);
            sink.count(owner.candidates, gather.candidates);
            sink.count(owner.fold_samples, gather.fold_samples);
            sink.count(owner.hits, gather.hits);
            sink.count(owner.tracked, gather.tracked);
            sink.count(owner.mesh_rays, gather.mesh_rays);
            sink.count(owner.bent_rays, gather.bent_rays());
        }

        // Each returns the number of sheets built.
        std::uint64_t gather_correlated(SheetGather& gather) const {
            if (retained_.empty()) return gather_fresh(gather, derive(stream_, 0));
            std::uint64_t supports = 0;
            for (const Sheets& drawn : retained_) {
                add(gather, drawn);
                supports += drawn.sheets.size();
            }
            return supports;
        }

        std::uint64_t gather_independent(SheetGather& gather, const Rect& pixels) const {
            std::uint64_t supports = 0;
            for (std::size_t block = 0; block < gather.blocks().size(); ++block) {
                for (int lane = 0; lane < lane_count; ++lane) {
                    const Pixel pixel = gather.blocks()[block].pixel(lane);
                    if (!pixels.contains(pixel)) continue;
                    gather.restrict_to(block, lane);
                    supports += gather_fresh(gather, derive(derive(~stream_, pixel.x), pixel.y));
                }
            }
            return supports;
        }

        std::uint64_t gather_fresh(SheetGather& gather, std::uint64_t stream) const {
            SobolSampler sampler(stream);
            Sheets drawn;
            std::uint64_t supports = 0;
            for (std::int64_t n = first_; n < end_; ++n) {
                job_.draw(sampler, n, drawn);
                add(gather, drawn);
                supports += drawn.sheets.size();
            }
            return supports;
        }

        const SheetJob& job_;
        std::uint64_t stream_;
        std::int64_t first_, end_;
        std::vector<Sheets> retained_;
    };

    const SheetParameters& owner_;
    Task task_;
    Stage stage_;
    Family family_;
    std::optional<PathSet> backward_;
    std::int64_t draws_per_pass_;
    bool independent_, integrate_folds_;
    float cutoff_;
};

template <class Family>
class SheetIntegrator : public SheetParameters {
public:
    std::unique_ptr<Job> start(const Task& task) const override {
        return std::make_unique<SheetJob<Family>>(*this, task);
    }
};

// For a DirectFamily, whose sheets have no leg but their last.
template <class Family>
class DirectSheetIntegrator : public SheetIntegrator<Family> {
public:
    Coverage covers() const override { return this->sheets_over("L V S* E", staged_scenes); }
    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        return staged_paths(scene, declared, is_point_or_quad);
    }
};

}  // namespace coarea
